from tests.browser import chromium, tab  # noqa: F401
