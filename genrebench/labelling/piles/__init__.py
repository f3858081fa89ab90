"""Labelling a pile of pages: by a person, from a sheet, or by a language model."""
