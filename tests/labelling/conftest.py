from tests.browser import chromium, firefox, tab  # noqa: F401
