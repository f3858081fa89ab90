"""A page parsed once: its outline, text, language, tokens and tags."""
