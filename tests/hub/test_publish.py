import json
import shutil

import pytest

import genrebench
from tests.benchmark.folders import contents, load_everything, rows
from tests.benchmark.pages import collection
from tests.hub.stand_in import Repo

NAME = "lab/genres"


@pytest.fixture
def publish(cli, env, small_benchmark):
    def run(*options, folder=small_benchmark, status=0, **variables):
        return cli("publish", folder, NAME, *options, status=status, env=env | variables)

    return run


def loaded_pages(env):
    return {row["id"]: row for split in load_everything(NAME, env)["default"].values() for row in split}


def test_one_private_commit_loads_back_without_content(publish, hub, env, small_benchmark):
    result = json.loads(publish("--json").stdout)
    repo = hub.repos[NAME]
    assert repo.private and result["private"] and len(repo.commits) == 2
    assert set(repo.files) == {".gitattributes", *result["files"]}
    local, loaded = rows(small_benchmark), loaded_pages(env)
    assert loaded.keys() == local.keys()
    for name, row in loaded.items():
        assert "html" not in row and "text" not in row and row["evidence"] == "portal"
        assert all(row[column] == local[name][column] for column in ("url", "label", "text_sha256"))


def test_a_second_push_removes_stale_shards_and_keeps_what_the_owner_added(publish, hub, env, tmp_path):
    publish()
    repo = hub.repos[NAME]
    card = repo.files["README.md"].decode().replace("---\n", "---\nlicense: mit\n", 1)
    card = card.replace("## Rights", "A remark in the middle.\n\n## Rights") + "\n## Citation\n\nCite us.\n"
    repo.edit("README.md", card.encode())
    repo.edit("LICENSE", b"MIT")
    repo.edit("data/old-view/train-00000.parquet", b"stale")
    smaller = tmp_path / "smaller"
    genrebench.build(collection(1, 2, ["news", "wiki"]), smaller, views=[], health=False, jobs=1)

    publish("--with-content", folder=smaller)

    shards = {path.relative_to(smaller).as_posix() for path in smaller.rglob("*.parquet")}
    assert set(repo.files) == {".gitattributes", "LICENSE", "README.md", "benchmark.json", *shards}
    card = repo.files["README.md"].decode()
    assert [card.count(text) for text in ("license: mit", "A remark in the middle.", "Cite us.")] == [1, 1, 1]
    assert "shop" not in card
    assert {name: row["html"] for name, row in loaded_pages(env).items()} == {
        name: row["html"] for name, row in rows(smaller).items()
    }
    commits = len(repo.commits)
    publish("--with-content", folder=smaller)
    assert len(repo.commits) == commits
    assert "Earlier commits" in publish(folder=smaller).stderr


def test_a_dry_run_needs_no_token_and_makes_no_request(publish, hub):
    shown = publish("--dry-run", HF_TOKEN="").stdout
    assert "data/default/train-00000.parquet" in shown and "Would publish 24 pages without" in shown
    assert not hub.requests


def test_a_dry_run_writes_exactly_what_is_uploaded(publish, hub, small_benchmark, tmp_path):
    genrebench.publish(small_benchmark, NAME, with_content=True, dry_run=True, output=tmp_path / "out")
    publish("--dry-run", "-o", tmp_path / "out")
    publish()
    written, uploaded = contents(tmp_path / "out"), dict(hub.repos[NAME].files)
    del written[".genrebench"], uploaded[".gitattributes"]
    assert written == uploaded


def test_a_dry_run_replaces_no_benchmark(small_benchmark, tmp_path):
    other = shutil.copytree(small_benchmark, tmp_path / "other")
    for output in (small_benchmark, other):
        with pytest.raises(genrebench.InputError, match="choose"):
            genrebench.publish(small_benchmark, NAME, dry_run=True, output=output)
    assert contents(other) == contents(small_benchmark)


@pytest.mark.parametrize(
    ("token", "status", "message"), [("hf_wrong", 1, "refused the token"), ("", 2, "no token")]
)
def test_a_refused_or_missing_token_is_explained(publish, hub, token, status, message):
    error = publish(status=status, HF_TOKEN=token).stderr
    assert message in error and "hf auth login" in error and "hf_wrong" not in error
    assert not hub.repos


@pytest.mark.parametrize(
    "faults",
    [
        [("repos/create", 429), ("validate-yaml", 429)],
        [("PUT /blobs", "drop"), ("/commit/", 429)],
        [("repos/create", "drop_after"), ("/commit/", "drop_after")],
    ],
)
def test_rate_limits_and_dropped_connections_end_in_one_whole_commit(publish, hub, faults):
    hub.faults += faults
    result = json.loads(publish("--json").stdout)
    assert not hub.faults and len(hub.repos[NAME].commits) == 2
    assert {name: len(hub.repos[NAME].files[name]) for name in result["files"]} == result["files"]


def test_a_lasting_rate_limit_fails_and_commits_nothing(publish, hub):
    hub.faults += [("/commit/", 429)] * 50
    assert "run the same command again" in publish(status=1).stderr
    assert len(hub.repos[NAME].commits) == 1


def test_an_edit_made_during_the_upload_is_kept(publish, hub):
    hub.faults.append(("/commit/", lambda: hub.repos[NAME].edit("README.md", b"Just typed.")))
    publish()
    assert b"Just typed." in hub.repos[NAME].files["README.md"]


def test_content_goes_public_only_on_request(publish, hub):
    publish("--public")
    assert not hub.repos[NAME].private
    assert "is public" in publish("--with-content", status=2).stderr
    assert len(hub.repos[NAME].commits) == 2


def test_another_dataset_is_not_overwritten(publish, hub):
    hub.repos[NAME] = Repo(True, [{"data/train-00000-of-00001.parquet": b"theirs"}])
    assert "did not publish" in publish(status=2).stderr
    assert len(hub.repos[NAME].commits) == 1


def test_metadata_that_the_hub_refuses_is_explained(publish, small_benchmark, tmp_path):
    card = shutil.copytree(small_benchmark, tmp_path / "copy") / "README.md"
    card.write_text(card.read_text("utf-8").replace("---\n", "---\nlicense: mine\n", 1), "utf-8")
    assert '"license" must be one of' in publish(folder=card.parent, status=1).stderr
