"""`genrebench select`: write the pages of the wanted genres, with their columns, labels and main text."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from genrebench.api.inputs import Inputs, as_list, open_inputs, palette_and_mask
from genrebench.benchmark.settings import language_codes
from genrebench.core.errors import InputError
from genrebench.core.mask import NO_MASK
from genrebench.core.progress import say
from genrebench.document.main_text import TEXT_KINDS, VISIBLE, TextChoice, check_text_choice, fallback_message
from genrebench.io.files import StrPath, names_folder, refuse_overlap, replacing_file
from genrebench.io.outputs import check_file, check_folder, claim_file
from genrebench.io.readers import text_folder
from genrebench.io.readers.column_names import named_columns
from genrebench.io.readers.columns import column_name
from genrebench.io.readers.unpacking import DamagedFile
from genrebench.io.writers.formats import TEXT_FILES, output_format
from genrebench.models.model import Model
from genrebench.scale.jobs import Job
from genrebench.scale.predicting import with_progress
from genrebench.scale.selecting.choosing_labeller import LabelOptions
from genrebench.scale.selecting.column_checks import refuse_added_columns, refuse_unknown_drops
from genrebench.scale.selecting.output import KIND, Counts, SelectionWriter
from genrebench.scale.selecting.packing import Packer
from genrebench.scale.selecting.selector import Criteria, Selector


@dataclass(frozen=True)
class Selection:
    output: Path
    pages: int  # read; the reading ends once every genre has its quota
    kept: int
    palette: str | None  # None if the pages kept their own labels
    genres: dict[str, int]  # a kept page counts for each of its labels
    dropped: dict[str, int]  # by reason
    text_kinds: dict[str, int]
    skipped: dict[str, int]  # what the inputs held besides pages, by kind
    shards_written: int = 0
    shards_reused: int = 0


class IncompleteSelection(DamagedFile):
    """An input is cut off. What was selected from the pages that could be read is written."""

    selection: Selection


def select(
    inputs: Inputs,
    output: StrPath,
    *,
    model: Model | StrPath | None = None,
    predictions: StrPath | None = None,
    palette: str | None = None,
    keep: str | Sequence[str] = (),
    text: TextChoice | Literal["none"] = "main",
    drop: str | Sequence[str] = (),
    languages: str | Sequence[str] = (),
    precision: float | None = None,
    verdicts: StrPath | None = None,
    pages_per_genre: int | None = None,
    pages_per_site: int | None = None,
    format: str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    sample: int | None = None,
    seed: int = 0,
) -> Selection:
    """Write the pages that have any of the genres in `keep`, or without it every page.

    Labels come from `model`, or from a file of `predictions`, of which `palette` picks one. With neither,
    `keep` goes by the labels of a crawl, benchmark or label folder that has such genres, or else by the first
    shipped model that has them. A file's suffix picks its format. A name with none is a folder: of shards in
    `format`, which a rerun skips, or with "txt" of a text file a page. `drop` names columns of the input
    that are not to be written, such as "html".
    """
    check_text_choice(text, "none")
    path, is_folder = Path(output), names_folder(output)
    written_as = output_format(output, is_folder, format)
    is_texts = written_as.name == TEXT_FILES
    if is_texts and text == "none":
        raise InputError("Text files need a text; leave out --text none, or choose another format.")
    reading = open_inputs(inputs, sample, seed, keeps_rows=True)
    reading.refuse_as_output(path)
    refuse_overlap(path, [model, predictions, verdicts])
    if is_folder:
        check_folder(path, text_folder.KIND if is_texts else KIND)
    names = named_columns().names
    if is_texts:
        metadata = path / text_folder.METADATA_FILE
        refuse_added_columns(metadata, reading, {*names.replaced, text_folder.FILE_COLUMN})
    elif not is_folder:
        if written_as.name != "warc":
            refuse_added_columns(path, reading, names.replaced)
        check_file(path, written_as.file_kind)
    dropped = {column_name(name) for typed in as_list(drop) for name in typed.split(",")} - {""}
    refuse_unknown_drops(dropped, reading)

    own_palette, own_mask = palette_and_mask(inputs)
    asked = LabelOptions(
        model=model,
        predictions=predictions,
        palette=palette,
        keep=as_list(keep),
        precision=precision,
        verdicts=verdicts,
        own_palette=own_palette,
    )
    labeller = asked.labeller()
    criteria = Criteria(
        keep=asked.genres_to_keep(labeller),
        languages=language_codes(as_list(languages)),
        pages_per_genre=pages_per_genre,
        pages_per_site=pages_per_site,
        palette=asked.palette_of(labeller),
    )
    packer = Packer(
        format=written_as,
        text=text,
        is_predicted=labeller is not None,
        column_names=names,
        dropped_columns=tuple(sorted(dropped)),
    )
    selector = Selector(labeller, criteria, packer)
    job = Job(selector, reading, jobs, cluster, always_in_workers=text == "main" and not criteria.has_quotas)
    writer, shards = SelectionWriter(selector, jobs), (0, 0)

    def write(target: Path) -> None:
        with closing(job.batches()) as choices:
            writer.write_file(target, with_progress(choices, "Selecting pages"))

    if is_texts:
        write(path)
    elif is_folder:
        shards = job.fill_folder(path, writer)
        writer.check_matches()
    else:
        with claim_file(path, written_as.file_kind), replacing_file(path) as draft:
            write(draft)

    counts = writer.total
    _note(counts, text, has_lost_mask=not labeller and own_mask != NO_MASK)
    selection = Selection(
        output=path,
        pages=counts.pages["read"],
        kept=counts.pages["kept"],
        palette=labeller.palette.name if labeller else None,
        genres=dict(counts.genres.most_common()),
        dropped=dict(counts.dropped.most_common()),
        text_kinds=dict(counts.text_kinds.most_common()),
        skipped=dict(reading.skipped),
        shards_written=shards[0],
        shards_reused=shards[1],
    )
    try:
        reading.finish()
    except DamagedFile as damage:
        error = IncompleteSelection(str(damage))
        error.selection = selection
        raise error from None
    return selection


def _note(counts: Counts, text: str, has_lost_mask: bool) -> None:
    if unmatched := counts.pages["unmatched"]:
        say(f"The predictions say nothing of {unmatched:,} of the pages.")
    if contradicted := counts.pages["contradicted"]:
        say(
            f"{contradicted:,} of those share an id or address with a predicted page, but have other content."
        )
    if text == "main" and counts.text_kinds[VISIBLE]:
        say(fallback_message(counts.text_kinds[VISIBLE]))
    if lacking := {kind: pages for kind, pages in counts.text_kinds.items() if kind not in TEXT_KINDS}:
        say(f"Pages without a text: {', '.join(f'{pages:,} {why}' for why, pages in lacking.items())}.")
    if has_lost_mask:
        say("The output does not hide the evidence for its labels; build or train on the input itself.")
