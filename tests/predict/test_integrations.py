import datasets
import pytest

from genrebench import InputError, predict, read
from genrebench.document.document import as_document
from genrebench.io.readers.rows import read_rows
from genrebench.io.tables import write_rows
from genrebench.scale.dataset_map import GenreColumns
from genrebench.scale.predicting import ADDED_FIELDS
from tests.predict.pages import PAGES

# The empty pages come first, so that a whole batch has no label.
ROWS = [{"html": "", "url": None}] * 20 + [{"html": page.html.decode(), "url": page.url} for page in PAGES]


def added(rows, prefix=""):
    return [[row.get(prefix + name) for name in ADDED_FIELDS] for row in rows]


@pytest.mark.parametrize("way", ["plain", "processes", "streaming"])
def test_datasets_map_adds_the_predictions(model, way):
    dataset = datasets.Dataset.from_list(ROWS)
    options = {"num_proc": 2} if way == "processes" else {}
    if way == "streaming":
        dataset = dataset.to_iterable_dataset()
    mapped = list(dataset.map(GenreColumns(model), batched=True, batch_size=20, **options))
    assert added(mapped, "modern_") == added(predict(ROWS, models=model))
    assert [row["html"] for row in mapped] == [row["html"] for row in ROWS]


def test_datasets_map_without_batches_says_what_to_do(model):
    with pytest.raises(InputError, match="batched=True"):
        datasets.Dataset.from_list(ROWS).map(GenreColumns(model))


def test_the_address_may_be_in_datatroves_metadata(model, tmp_path):
    texts = [{"text": as_document(page).text, "url": page.url} for page in PAGES]
    expected = added(predict(texts, models=model))
    assert expected != added(predict([{"text": row["text"]} for row in texts], models=model))
    nested = [{"text": row["text"], "metadata": {"url": row["url"]}} for row in texts]
    assert (
        added(datasets.Dataset.from_list(nested).map(GenreColumns(model), batched=True), "modern_")
        == expected
    )
    for name in ("nested.jsonl", "nested.parquet"):
        write_rows(tmp_path / name, nested)
        assert added(predict(tmp_path / name, models=model)) == expected
        assert [page.url for page in read(tmp_path / name)] == [page.url for page in PAGES]


def test_a_function_before_it_may_have_changed_the_batch(model):
    def blank_then_label(batch):
        batch["html"] = [""] * len(batch["html"])
        return GenreColumns(model)(batch)

    assert set(datasets.Dataset.from_list(ROWS).map(blank_then_label, batched=True)["modern_reason"]) == {
        "empty"
    }


@pytest.mark.parametrize(
    ("writer", "name"), [("JsonlWriter", "00000.jsonl.gz"), ("ParquetWriter", "000_00000.parquet")]
)
def test_a_datatrove_pipeline_labels_html_and_text(model, tmp_path, writer, name):
    writers = pytest.importorskip("datatrove.pipeline.writers")
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.readers import JsonlReader

    from genrebench.scale.datatrove_step import GenreLabeller

    pages = [
        {"text": " ", "url": "https://example.org/"},  # no value of the first document tells its type
        *ROWS[20:],
        {"text": "The council said on Monday that it had known of the ice. " * 9, "url": None},
    ]
    write_rows(
        tmp_path / "in/pages.jsonl",
        ({"text": page.get("html", page.get("text")), "url": page["url"]} for page in pages),
    )
    steps = [
        JsonlReader(str(tmp_path / "in")),
        GenreLabeller("modern"),
        getattr(writers, writer)(str(tmp_path / "out")),
    ]
    stats = LocalPipelineExecutor(steps, logging_dir=str(tmp_path / "logs")).run()
    written = [row["metadata"] for row in read_rows(tmp_path / "out" / name)]
    expected = added(predict(pages, models=model))
    assert [[value or None for value in values] for values in added(written, "modern_")] == expected
    assert added(predict(tmp_path / "out" / name, models=model)) == expected
    assert stats.stats[1]["total"].total == len(pages)
