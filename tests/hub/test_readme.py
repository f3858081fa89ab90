import pytest

from genrebench.benchmark.hub.readme import OwnersPart, compose, owners_part


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_owners_part_survives_any_editor(encoding):
    owners = OwnersPart({"license": "mit"}, "Für Müller’s Korpus.", "## Citation\n\nCite us.")
    saved = compose(owners.metadata, "# Café\n\nGenerated.", owners).replace("\n", "\r\n").encode(encoding)
    assert owners_part(saved, "README.md") == owners
