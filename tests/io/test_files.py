"""The one rule for outputs."""

import gzip
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import genrebench
from genrebench.core.errors import GenrebenchError, InputError
from genrebench.io.files import refuse_overlap, replacing_file
from genrebench.io.outputs import check_file, claim_file, claim_folder, locks, replacing_folder
from genrebench.io.outputs.kinds import MODEL, PREDICTIONS, report_kind
from genrebench.io.tables import write_rows
from genrebench.report.page import write_report

STORED = Path(__file__).parent.parent / "stored" / "v1"
PAGE = "<title>Tea</title><p>Green or black?"


def never_read():
    """Pages for a command that must be refused before its work."""
    yield PAGE  # the reader looks at the first item, to see what the iterator holds
    pytest.fail("The work began.")


COMMANDS = {
    "predict": lambda pages, output: genrebench.predict(pages, output, models="ki04", jobs=1),
    "features": lambda pages, output: genrebench.features(pages, output, ["set3", "counts"], jobs=1),
    "train": lambda pages, output: genrebench.train(pages, output, jobs=1),
    "build": lambda pages, output: genrebench.build(pages, output, jobs=1),
    "restore": lambda pages, output: genrebench.restore(STORED / "benchmark", output),
}


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(locks, "PATIENCE_IN_SECONDS", 0)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def kill_during(claim, draft):
    """Enter both blocks in a process that then ends as `kill -9` would end it."""
    code = (
        "import os; from genrebench.io.files import *; from genrebench.io.outputs import *\n"
        f"from genrebench.io.outputs.kinds import *\nwith {claim} as claimed, {draft} as draft:\n"
        "    draft.write_text('half'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 9


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("costs.csv", b"id,word_count\n1,2\n"),
        ("notes.csv", b"one line"),
        ("pages.csv", b"Label;Text\nx;y\n"),
        ("judged.jsonl", b'{"verdict": "right"}'),
        ("numbers.jsonl", b"5\n"),
        ("cut.parquet", b"PAR1"),
        ("binary.tsv.gz", gzip.compress(b"\xff\xfe\0")),
    ],
)
def test_a_users_file_is_refused_before_the_work(tmp_path, command, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=r"would be lost|is a file"):
        COMMANDS[command](never_read(), tmp_path / name)
    assert (tmp_path / name).read_bytes() == content and names_in(tmp_path) == [name]


@pytest.mark.parametrize("suffix", [".parquet", ".jsonl", ".csv", ".tsv.gz", ".jsonl.gz"])
@pytest.mark.parametrize(("writer", "other"), [("predict", "features"), ("features", "predict")])
def test_a_table_is_replaced_only_by_its_own_kind(tmp_path, writer, other, suffix):
    path = tmp_path / f"out{suffix}"
    path.touch()
    for pages in ([], PAGE, PAGE):
        COMMANDS[writer](pages, path)
    with pytest.raises(InputError, match="would be lost"):
        COMMANDS[other](never_read(), path)
    assert names_in(tmp_path) == [path.name]


def test_predictions_with_a_column_of_notes_are_the_users(tmp_path):
    rows = genrebench.predict(PAGE, models="ki04")
    write_rows(tmp_path / "out.csv", (row | {"note": "odd"} for row in rows))
    with pytest.raises(InputError, match="would be lost"):
        COMMANDS["predict"](never_read(), tmp_path / "out.csv")


def test_an_audit_does_not_replace_a_runs_report_and_says_so_first(tmp_path):
    write_rows(tmp_path / "labels.csv", [{"id": "a", "palette": "p", "label": "blog"}])
    write_rows(tmp_path / "judged.csv", [{"id": "a", "verdict": "right"}])
    report = write_report(tmp_path / "report.html", "Audit of shops", [], kind="run")
    before = report.read_bytes()
    options = {"verdicts": tmp_path / "judged.csv", "output": tmp_path / "saved.jsonl"}
    with pytest.raises(InputError, match="no genrebench audit report"):
        genrebench.audit(tmp_path / "labels.csv", report=report, **options)
    assert report.read_bytes() == before and not options["output"].exists()
    for _ in range(2):
        genrebench.audit(tmp_path / "labels.csv", report=tmp_path / "audit.html", **options)
    assert names_in(tmp_path) == ["audit.html", "judged.csv", "labels.csv", "report.html", "saved.jsonl"]


@pytest.mark.parametrize(("title", "own", "other"), [("Audit of a", "audit", "run"), ("Tea", "run", "audit")])
def test_a_report_of_the_first_release_is_known_by_its_title(tmp_path, title, own, other):
    path = tmp_path / "report.html"
    path.write_text(f'<meta name="generator" content="genrebench 0.1.0">\n<title>{title}</title>')
    check_file(path, report_kind(own))
    with pytest.raises(InputError, match="would be lost"):
        check_file(path, report_kind(other))


def test_a_model_of_the_first_release_can_be_replaced_and_another_tools_cannot(tmp_path):
    check_file(shutil.copy(next(STORED.glob("*.model")), tmp_path), MODEL)
    (tmp_path / "model.json").write_text('{"format": "layers-model"}')
    with pytest.raises(InputError, match="no genrebench model"):
        check_file(shutil.make_archive(tmp_path / "theirs", "zip", tmp_path, "model.json"), MODEL)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_second_writer_is_told_of_the_first(tmp_path, command):
    is_folder = command in ("build", "restore")
    path = tmp_path / ("out" if is_folder else "out.csv")
    first = replacing_folder(path, "benchmark") if is_folder else claim_file(path, PREDICTIONS)
    with first as draft, ThreadPoolExecutor() as pool:
        with pytest.raises(GenrebenchError, match="Another genrebench is writing") as raised:
            pool.submit(COMMANDS[command], never_read(), path).result()
        assert raised.value.exit_status == 1 and (not is_folder or draft.is_dir())
    assert names_in(tmp_path) == (["out"] if is_folder else [])


def test_writers_take_turns_although_the_lock_file_is_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(locks, "PATIENCE_IN_SECONDS", 60)
    count = tmp_path / "count"
    count.write_text("0")

    def add_one(_):
        with locks.locked(locks.lock_beside(count), count):
            count.write_text(str(int(count.read_text()) + 1))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add_one, range(200)))
    assert count.read_text() == "200" and names_in(tmp_path) == ["count"]


def test_the_next_run_clears_what_a_killed_one_left_of_a_file(tmp_path):
    path = str(tmp_path / "out.jsonl")
    kill_during(f"claim_file({path!r}, PREDICTIONS)", f"replacing_file({path!r})")
    assert len(names_in(tmp_path)) == 2
    (tmp_path / ".123.out.jsonl").write_text("left by the first release")
    (tmp_path / ".123.notes.jsonl").write_text("mine")
    COMMANDS["predict"](PAGE, path)
    assert names_in(tmp_path) == [".123.notes.jsonl", "out.jsonl"]


def test_the_next_run_clears_what_a_killed_one_left_in_a_folder(tmp_path):
    benchmark = f"replacing_folder({str(tmp_path / 'benchmark')!r}, 'benchmark')"
    kill_during(f"claim_folder({str(tmp_path)!r}, 'run') as run, {benchmark}", "replacing_file(run / 'a')")
    assert len(names_in(tmp_path)) == 5
    with claim_folder(tmp_path, "run"):
        pass
    assert names_in(tmp_path) == [".genrebench"]


def test_the_draft_of_a_live_command_is_no_leftover(tmp_path):
    def open_run():
        with claim_folder(tmp_path, "run"):
            pass

    open_run()
    path = tmp_path / "mine.csv"
    with claim_file(path, PREDICTIONS), replacing_file(path) as draft, ThreadPoolExecutor() as pool:
        draft.write_text("whole")
        pool.submit(open_run).result()
    assert path.read_text() == "whole"


def test_a_users_folder_is_refused(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(InputError, match="new or empty folder"), claim_folder(tmp_path, "run"):
        pass
    assert names_in(tmp_path) == ["thesis.txt"]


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


def test_a_failed_command_leaves_no_new_folder(tmp_path):
    with pytest.raises(InputError):
        genrebench.predict(PAGE, tmp_path / "a" / "b" / "out.csv", models="no-such-model")
    assert names_in(tmp_path) == []


def test_replacing_a_folder_keeps_the_users_notes_even_after_a_kill_midway(tmp_path):
    with claim_folder(tmp_path / "out", "benchmark") as old:
        (old / "data").write_text("old")
        (old / "notes").write_text("mine")
    old.rename(tmp_path / ".out.old")
    with replacing_folder(tmp_path / "out", "benchmark") as draft:
        (draft / "data").write_text("new")
    assert [(old / name).read_text() for name in ("data", "notes")] == ["new", "mine"]
    assert list(tmp_path.iterdir()) == [old]
