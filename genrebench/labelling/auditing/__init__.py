"""Judging a sample of labels, and repairing the wrong ones."""
