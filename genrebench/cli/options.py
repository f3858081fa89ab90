"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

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
ClusterOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
PrecisionOption = Annotated[
    float | None, typer.Option(metavar="SHARE", help="Label only so that this share is right, e.g. 0.9.")
]
ThresholdVerdictsOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Audit verdicts from which --precision picks its threshold."),
]
LanguageOption = Annotated[
    list[str] | None, typer.Option(metavar="CODE", help="Keep only these languages, such as en,de.")
]
TextOption = Annotated[
    Literal["main", "all"],
    typer.Option(help="Which text of HTML to export or analyse: the main text, or all visible text."),
]
MethodOption = Annotated[
    str, typer.Option(metavar="NAME", help="multiview, or santini for the 2006 paper's.")
]
AnnotatorOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Who is at work, where several people are.")
]
PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The local port. 0 picks a free one.")]
BrowserOption = Annotated[bool, typer.Option(help="Open the page in your browser.")]
