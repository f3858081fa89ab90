"""What people said of pages, and what follows from it. Nothing here reads or writes a file."""
