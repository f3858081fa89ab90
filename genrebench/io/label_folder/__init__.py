"""The folder that `label` fills: a pile of pages, and the journal of their labels."""
