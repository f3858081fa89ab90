"""Judging a sample of labels."""
