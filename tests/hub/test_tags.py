import pytest

import genrebench
from tests.benchmark.folders import rows, run_without_genrebench
from tests.benchmark.pages import page
from tests.commands import run_python

NAME = "lab/genres"
COUNT = """
from datasets import load_dataset
print(*(sum(map(len, load_dataset(sys.argv[1], revision=tag).values())) for tag in ("v1.0", "v2", None)))
"""
PULL = """
import sys, pathlib
from genrebench.benchmark.hub.transfer import pull
pull(sys.argv[1], "v1.0", pathlib.Path(sys.argv[2]))
"""


def test_a_tag_keeps_naming_its_version(cli, hub, env, small_benchmark, tmp_path):
    larger = tmp_path / "larger"
    genrebench.build([small_benchmark, page("new")], larger, views=[], health=False, jobs=1)
    hub.faults.append(("/tag/", "drop_after"))
    cli("publish", small_benchmark, NAME, "--tag", "v1.0", env=env)
    assert not hub.faults
    assert "another version" in cli("publish", larger, NAME, "--tag", "v1.0", status=2, env=env).stderr
    assert len(hub.repos[NAME].commits) == 2
    cli("publish", larger, NAME, "--tag", "v2", env=env)

    assert run_without_genrebench(COUNT, NAME, env=env).split() == ["24", "25", "25"]
    assert run_python("-c", PULL, NAME, tmp_path / "pulled", env=env).returncode == 0
    assert rows(tmp_path / "pulled").keys() == rows(small_benchmark).keys()
    assert "v1.0" in cli("restore", f"{NAME}@v1.1", "-o", tmp_path / "none", status=2, env=env).stderr


def test_a_dry_run_shows_the_tag_in_the_card(small_benchmark):
    card = genrebench.publish(small_benchmark, NAME, tag="v1", dry_run=True).card
    assert f'load_dataset("{NAME}", revision="v1")' in card and f"restore {NAME}@v1 " in card


@pytest.mark.parametrize("tag", ["", "main", "v 1", "a/b", "a..b", '"); print("'])
def test_a_name_that_is_no_tag_is_refused(small_benchmark, tag):
    with pytest.raises(genrebench.InputError, match="cannot be a tag"):
        genrebench.publish(small_benchmark, NAME, tag=tag, dry_run=True)
