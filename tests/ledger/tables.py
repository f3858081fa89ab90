"""Small tables of texts, with neither ids nor addresses, and the commands on them."""

import genrebench
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import write_rows
from tests.benchmark.pages import words

GENRES = ("blog", "faq", "shop")
QUICK = {"views": [], "health": False, "jobs": 1}


def text(name):
    return f"{name} secret  {words(name, 40)}"


def texts(count=9, prefix="p"):
    return [{"text": text(f"{prefix}{n}"), "label": GENRES[n % 3]} for n in range(count)]


def name_of(page):
    return page.text.split()[0]


def saved(path, rows):
    write_rows(path, rows)
    return path


def build(source, folder, **options):
    return genrebench.build(source, folder, **QUICK | options)


def labels_in(source):
    return {name_of(page): sorted(page.labels) for page in genrebench.read(source)}


def ids_in(source):
    return {name_of(page): page.id for page in genrebench.read(source)}


def exported(folder, path, **options):
    """An audit's sheet, by page and label."""
    genrebench.audit(folder, export=path, **options)
    return {(row["title"].split()[0], row["label"]): row for row in read_rows(path)}


def pile(tmp_path, rows, name="mine", genres=GENRES):
    """A label folder, and a sheet of all its pages by their names."""
    source = saved(
        tmp_path / f"{name}.jsonl", [{key: row[key] for key in row.keys() - {"label"}} for row in rows]
    )
    genrebench.label(source, tmp_path / name, genres=genres, export=tmp_path / f"{name}.csv", jobs=1)
    return tmp_path / name, {row["text"].split()[0]: row for row in read_rows(tmp_path / f"{name}.csv")}


def take_in(folder, sheet, **options):
    """Without the estimate, which is slow."""
    following = sheet.with_name("following.csv")
    following.unlink(missing_ok=True)
    return genrebench.label([], folder, import_from=sheet, export=following, count=1, jobs=1, **options)
