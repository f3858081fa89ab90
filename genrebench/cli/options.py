"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

InputsArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="INPUT",
        help="Crawl or benchmark folders, archives, tables, HTML or text files, folders, globs or URLs.",
    ),
]
InputArgument = Annotated[
    str, typer.Argument(metavar="INPUT", help="Labelled pages or texts, in any input form.")
]
FolderOption = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
JobsOption = Annotated[int | None, typer.Option(min=1, help="Processes to use. Default: one for each core.")]
SampleOption = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Take only so many random pages, spread over the files."),
]
SeedOption = Annotated[int, typer.Option(min=0, help="Seed of every random choice.")]
MethodOption = Annotated[
    str, typer.Option(metavar="NAME", help="multiview, or santini for the 2006 paper's.")
]
AnnotatorOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Who is at work, where several people are.")
]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The local port. 0 picks a free one.")]
BrowserOption = Annotated[bool, typer.Option(help="Open the page in your browser.")]
