"""`demo`: the whole job, offline, on a miniature web served from this machine."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

from genrebench.api.run import Run, run
from genrebench.api.run_folder import open_run
from genrebench.core.errors import InputError
from genrebench.core.progress import say
from genrebench.io.crawlstore import crawl_info
from genrebench.io.files import StrPath
from genrebench.io.outputs import check_folder
from genrebench.labelling.auditing.labels import RUN_CRAWL
from genrebench.miniweb.web import miniature_web

NOTICE = (
    "This is a demo on invented pages, which were written from a few templates and are far easier to tell "
    "apart than real ones. Its scores say nothing about accuracy."
)

_RECIPE = "recipe.toml"
_LOCAL_HOST = re.compile(r"http://127\.0\.0\.1:\d+")


def demo(folder: StrPath = "genrebench-demo", *, jobs: int | None = None) -> Run:
    """`run` on the bundled miniature web. An earlier demo in the folder is replaced, and nothing else is."""
    recipe = Path(folder) / _RECIPE
    with miniature_web() as web:
        if not _holds_demo(Path(folder), web.recipe):
            check_folder(folder, "demo")  # passes only a new or empty folder, as a demo's is marked as a run
        with open_run(folder) as opened:
            # The sites are on other ports each time, so there is no crawl to resume.
            shutil.rmtree(opened.path / RUN_CRAWL, ignore_errors=True)
            recipe.write_text(web.recipe, "utf-8")
            say(f"Serving a miniature web of {len(web.genre_at)} invented sites on 127.0.0.1.")
            return run(recipe, folder, notice=NOTICE, jobs=jobs)


def _holds_demo(folder: Path, recipe: str) -> bool:
    """Whether the recipe is the demo's, unedited, and the crawl has not since been put to real use."""
    if not (folder / _RECIPE).is_file():
        return False
    with suppress(InputError):  # an interrupted demo may have no crawl yet
        if not all(_LOCAL_HOST.match(source.url) for source in crawl_info(folder / RUN_CRAWL).sources):
            return False
    return _LOCAL_HOST.sub("", (folder / _RECIPE).read_text("utf-8", "replace")) == _LOCAL_HOST.sub(
        "", recipe
    )
