"""Keep the pages of some genres, and make them ready to be written."""
