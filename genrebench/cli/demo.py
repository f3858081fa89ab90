from pathlib import Path
from typing import Annotated

import typer

import genrebench
from genrebench.cli.options import JobsOption, JsonOption
from genrebench.cli.output import print_json
from genrebench.cli.run import print_run
from genrebench.core.progress import say


def demo(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="The folder to write.")] = Path(
        "genrebench-demo"
    ),
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run the whole job offline, on a bundled miniature web, and write DIR/report.html."""
    result = genrebench.demo(folder, jobs=jobs)
    if as_json:
        print_json(result)
        return
    print_run(result)
    say("\nFor pages of your own, start with: genrebench init my-project")
