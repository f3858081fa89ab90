"""The workbench: labelling a pile of pages, and auditing labels."""
