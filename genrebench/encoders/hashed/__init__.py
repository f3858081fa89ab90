"""The hashed cues of the default scorer."""
