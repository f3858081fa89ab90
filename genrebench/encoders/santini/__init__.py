"""The three feature sets of Santini (2006). docs/features.md says what is reconstructed."""
