"""From documents to features. Each encoder has a name and a version."""
