import pytest


@pytest.fixture(scope="session")
def parse():
    """The real parser."""
    pytest.importorskip("en_core_web_sm")
    from genrebench.analyses.explain.annotation.parser import parse_english

    return parse_english
