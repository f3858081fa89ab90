"""Write pages out again, with their input's columns."""
