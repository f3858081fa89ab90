"""Recipes: their tables, their labelling rules, and those that are bundled."""
