from pathlib import Path
from typing import Annotated

import typer

import genrebench
from genrebench.cli.options import JsonOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.progress import printable


def publish(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A benchmark folder.")],
    repo_id: Annotated[str, typer.Argument(metavar="REPO_ID", help="The dataset's name, as OWNER/NAME.")],
    with_content: Annotated[
        bool, typer.Option("--with-content", help="Add the pages themselves. You need the right to.")
    ] = False,
    public: Annotated[bool, typer.Option("--public", help="Let everyone see a new dataset.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the card and the files, and upload nothing.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="DIR", help="With --dry-run, write the files to this folder."),
    ] = None,
    release: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="A withheld address or host to publish, or a file with one a line."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Also publish this column of the input, just as it is."),
    ] = None,
    tag: Annotated[
        str | None, typer.Option(metavar="NAME", help="Name this version, so that others can ask for it.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Publish a benchmark on the Hugging Face Hub: private, and without its pages, unless you ask."""
    done = genrebench.publish(
        folder,
        repo_id,
        with_content=with_content,
        public=public,
        dry_run=dry_run,
        output=output,
        release=release or (),
        columns=column or (),
        tag=tag,
    )
    if as_json:
        print_json(done)
        return
    if dry_run:
        print(printable(done.card))
    print_table(
        ["File", "Bytes"], [*done.files.items(), *((f"{name} (removed)", 0) for name in done.removed)]
    )
    if done.withheld:
        rows = [[address.id or "(a source)", address.reason, address.url] for address in done.withheld]
        print_table(["Page", "Reason", "Address"], rows, "Withheld addresses; publish any with --release")
    if done.withheld_columns:
        print(printable(f"\nWithheld columns; publish any with --column: {', '.join(done.withheld_columns)}"))
    what = f"{done.pages:,} pages {'with' if with_content else 'without'} their content"
    access = ("private" if done.private else "public") + (f", tagged {tag}" if tag else "")
    print(f"\n{'Would publish' if dry_run else 'Published'} {what} to {done.url or repo_id} ({access}).")
    if output:
        print(printable(f"The files are in {output}."))
