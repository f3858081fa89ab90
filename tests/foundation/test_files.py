import pytest

from genrebench.core.errors import InputError
from genrebench.io.files import claim_folder, refuse_overlap, replacing_file, replacing_folder


def test_a_strangers_folder_is_refused(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="new or empty folder"):
        claim_folder(tmp_path, "benchmark")


def test_a_folder_that_holds_an_input_is_refused(tmp_path):
    (tmp_path / "pages.csv").touch()
    with pytest.raises(InputError, match="would replace the input"):
        refuse_overlap(tmp_path, [tmp_path / "pages.csv"])


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing_file(tmp_path / "out") as draft:
        draft.write_text("new")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_replacing_a_folder_keeps_the_users_notes_even_after_a_kill_midway(tmp_path):
    old = claim_folder(tmp_path / "out", "benchmark")
    (old / "data").write_text("old")
    (old / "notes").write_text("mine")
    old.rename(tmp_path / ".out.old")
    with replacing_folder(tmp_path / "out", "benchmark") as draft:
        (draft / "data").write_text("new")
    assert [(old / name).read_text() for name in ("data", "notes")] == ["new", "mine"]
    assert list(tmp_path.iterdir()) == [old]
