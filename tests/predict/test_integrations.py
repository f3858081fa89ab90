import json

import datasets
import pytest

from genrebench import InputError, predict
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


def test_a_datatrove_pipeline_labels_html_and_text(model, tmp_path):
    pytest.importorskip("datatrove")
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline.readers import JsonlReader
    from datatrove.pipeline.writers import JsonlWriter

    from genrebench.io.readers.rows import read_rows
    from genrebench.scale.datatrove_step import GenreLabeller

    pages = [
        *ROWS[20:],
        {"text": "The council said on Monday that it had known of the ice. " * 9, "url": None},
    ]
    (tmp_path / "in").mkdir()
    lines = (json.dumps({"text": page.get("html", page.get("text")), "url": page["url"]}) for page in pages)
    (tmp_path / "in/pages.jsonl").write_text("\n".join(lines))
    steps = [JsonlReader(str(tmp_path / "in")), GenreLabeller("modern"), JsonlWriter(str(tmp_path / "out"))]
    stats = LocalPipelineExecutor(steps, logging_dir=str(tmp_path / "logs")).run()
    written = [row["metadata"] for row in read_rows(tmp_path / "out/00000.jsonl.gz")]
    assert added(written, "modern_") == added(predict(pages, models=model))
    assert stats.stats[1]["total"].total == len(pages)
