"""Which pages are worth a label next."""
