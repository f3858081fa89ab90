"""`label`: from a pile of pages to labels of one's own genres."""

from collections.abc import Sequence
from pathlib import Path

from genrebench.api.inputs import Inputs, as_list, palette_and_mask, read, refuse_as_output
from genrebench.core.errors import InputError
from genrebench.core.label_origins import PERSON
from genrebench.core.palette import Genre, Palette
from genrebench.core.progress import quietly, say
from genrebench.io.files import StrPath
from genrebench.io.label_folder.labelling import KIND, Labelling, is_label_folder
from genrebench.io.label_folder.pile import Pile
from genrebench.io.outputs import claim_file, claim_folder
from genrebench.io.outputs.kinds import FileKind
from genrebench.io.readers.objects import is_location
from genrebench.io.tables import check_output
from genrebench.labelling.browser.server import serve
from genrebench.labelling.piles.adding import add_pages
from genrebench.labelling.piles.choosing.chooser import Chooser
from genrebench.labelling.piles.estimate import estimate
from genrebench.labelling.piles.genres import check_names, take_in
from genrebench.labelling.piles.label_tables import first_row_of
from genrebench.labelling.piles.sheets import export_sheet, import_sheet
from genrebench.labelling.piles.summary import LabelSummary, summary_of
from genrebench.labelling.piles.task import LabelTask
from genrebench.labelling.piles.teacher import Teacher
from genrebench.labelling.piles.teaching import teach
from genrebench.labelling.piles.workbench import Workbench
from genrebench.ledger.annotations import Queue

_SHEET = FileKind("exists, and may hold labels; export to a new file.", check_name=check_output)
_USUAL_COUNT = 50


def label(
    inputs: Inputs,
    output: StrPath,
    *,
    genres: str | Sequence[str] = (),
    palette: StrPath | Palette | None = None,
    export: StrPath | None = None,
    import_from: StrPath | None = None,
    teacher: str | None = None,
    teacher_model: str | None = None,
    count: int | None = None,
    annotator: str | None = None,
    disagreements: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    port: int = 0,
    browser: bool = True,
) -> LabelSummary:
    """Add the inputs to the pile in the folder `output`, and label pages of it.

    This serves the pages and returns when the person finishes. It serves nothing if it is given a table
    to `import_from`, a `teacher` to ask, or a table to `export` to; those happen in that order.
    `palette` is a recipe's path. A folder that has been begun needs neither inputs nor genres.
    With `disagreements`, the pages are those on which annotators differ, and the answers are final.
    """
    _check_options(teacher, teacher_model, count, export)
    model = Teacher(teacher, teacher_model) if teacher and teacher_model else None
    folder = Path(output)
    queue: Queue = "disagreements" if disagreements else "sample"
    inputs = _without_folder(inputs, folder)
    pages = read(inputs)
    refuse_as_output(folder, inputs)
    stored_palette, mask = palette_and_mask(inputs)
    wanted = _palette(genres, palette, folder)
    if not wanted.genres and not is_label_folder(folder):
        wanted = stored_palette
        if not wanted.genres:
            raise InputError(
                "Name the genres, as in --genres faq,recipe,legal, or give a recipe with --palette."
            )
    check_names(wanted)
    if import_from is not None:
        first_row_of(import_from)  # a wrong name must not wait for the pile
    with claim_file(export, _SHEET), claim_folder(folder, KIND):
        labelling, pile = Labelling.read(folder), Pile(folder)
        take_in(labelling, wanted, mask)
        labelling = add_pages(pages, pile, labelling, jobs)
        workbench = Workbench(labelling, pile, seed)
        if not workbench.order:
            raise InputError(f"The pile in {folder} has no page; give an INPUT with pages to label.")
        chooser = Chooser(workbench, jobs)
        if import_from is not None:
            import_sheet(import_from, workbench, annotator, queue)
        if model:
            with model:
                teach(model, workbench, chooser, count or 0)
        if export is not None:
            if disagreements:
                export_sheet(export, workbench, workbench.awaiting_ruling()[:count], queue)
            else:
                _export(export, workbench, chooser, count or _USUAL_COUNT)
            return summary_of(workbench)
        if import_from is not None or model:
            with quietly():
                return summary_of(workbench, estimate(workbench.snapshot(PERSON), chooser.learner))
        if disagreements and not workbench.disputed():
            say("There are no disagreements to settle.")
            return summary_of(workbench)
        task = LabelTask(workbench, chooser, annotator, queue)
        say(f"The pile has {len(workbench.order):,} pages. Each label is saved in {folder}.")
        with task.background:
            serve(task, port, browser)
        return summary_of(workbench, task.background.estimate())


def _check_options(teacher: str | None, model: str | None, count: int | None, export: StrPath | None) -> None:
    if count is not None and count < 1:
        raise InputError(f"The count is {count}; give 1 or more.")
    if (teacher or model) and not (teacher and model and count):
        raise InputError(
            "A teacher needs all of --teacher URL, --teacher-model NAME, and --count N as its budget."
        )
    if count and not teacher and export is None:
        raise InputError("--count is for --export or --teacher; add one of them, or leave it out.")


def _without_folder(inputs: Inputs, folder: Path) -> Inputs:
    """`label DIR -o DIR` goes on with that pile."""
    if inputs is None:
        return []
    if not (is_location(inputs) or isinstance(inputs, list | tuple)) or not is_label_folder(folder):
        return inputs
    return [
        item
        for item in as_list(inputs)
        if not (is_location(item) and Path(item).resolve() == folder.resolve())
    ]


def _palette(genres: str | Sequence[str], recipe: StrPath | Palette | None, folder: Path) -> Palette:
    if genres and recipe is not None:
        raise InputError("--genres and --palette both name the genres; give one of them.")
    if recipe is None:
        names = genres.split(",") if isinstance(genres, str) else genres
        return Palette(folder.resolve().name, tuple(Genre(name) for name in names if name.strip()))
    if isinstance(recipe, Palette):
        return recipe
    from genrebench_crawler.recipes.recipe import load_recipe

    return load_recipe(recipe).genres.to_palette()


def _export(path: StrPath, workbench: Workbench, chooser: Chooser, count: int) -> None:
    with quietly():
        chosen = chooser.choose(workbench.snapshot(PERSON), count)
    if not (pages := workbench.with_random_stream(chosen, count, PERSON)):
        say("Every page of the pile has a label, so the sheet is empty.")
    export_sheet(path, workbench, pages, "sample")
