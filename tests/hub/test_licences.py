import tomllib
from pathlib import Path

import pytest
from jinja2 import StrictUndefined, Template

import genrebench
from genrebench.core.data import DATA_FOLDER
from genrebench.models.model import SHIPPED
from scripts.model_data import HOME_CORPUS

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", SHIPPED)
def test_a_card_claims_no_more_than_its_sources_allow(name):
    card = (DATA_FOLDER / f"{name}.md").read_text("utf-8")
    claim = card.split("## Licence")[1].split("\n## ")[0]
    assert "for research only" in claim and "CC BY" not in claim and "(knowledge.md#sources)" in claim
    sources = (DATA_FOLDER / "knowledge.md").read_text("utf-8").split("## Sources")[1]
    for source in (
        "Genre-KI-04",
        "WCXB",
        "CleanEval",
        "Formasaurus",
        "WebOrganizer",
        "Multilingual CORE",
        "XLM-R",
    ):
        assert f"| {source}" in sources


@pytest.mark.parametrize("name", SHIPPED)
def test_a_card_is_what_its_template_gives(name):
    facts = tomllib.loads((ROOT / "scripts/shipped_models.toml").read_text("utf-8"))[name]
    template = Template((ROOT / "scripts/model_card.md.j2").read_text("utf-8"), undefined=StrictUndefined)
    card = template.render(model=genrebench.load_model(name), corpus=HOME_CORPUS[name], **facts)
    assert (DATA_FOLDER / f"{name}.md").read_text("utf-8") == card + "\n"


def test_the_package_claims_no_more_than_the_cards():
    licence = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["license"]
    assert "Research-Only" in licence and "CC-BY-4.0" not in licence
    assert "for research only" in (ROOT / "README.md").read_text("utf-8").split("## Credit and licence")[1]
