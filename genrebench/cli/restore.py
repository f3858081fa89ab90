from typing import TYPE_CHECKING, Annotated

import typer

import genrebench
from genrebench.cli.options import FolderOption, JsonOption
from genrebench.cli.output import print_json, print_table
from genrebench.core.errors import GenrebenchError

if TYPE_CHECKING:
    from genrebench.api.restore import Restoration


def restore(
    source: Annotated[
        str, typer.Argument(metavar="DIR_OR_REPO_ID", help="A benchmark folder, or OWNER/NAME on the Hub.")
    ],
    output: FolderOption,
    origin: Annotated[
        str,
        typer.Option("--from", metavar="WHERE", help="live, wayback, or both: live first, then the archive."),
    ] = "live",
    contact: Annotated[
        str | None, typer.Option(metavar="URL", help="Your mailto: or web address, for the User-Agent.")
    ] = None,
    delay: Annotated[float, typer.Option(min=0, help="Least seconds between requests to one host.")] = 1.0,
    allow_network: Annotated[
        list[str] | None,
        typer.Option(metavar="CIDR", help="A private or loopback range that may be fetched."),
    ] = None,
    archive: Annotated[
        str | None, typer.Option(metavar="URL", help="An archive to use in place of the Wayback Machine.")
    ] = None,
    tag: Annotated[
        str | None,
        typer.Option(
            "--tag", "--revision", metavar="NAME", help="The version on the Hub, as in OWNER/NAME@TAG."
        ),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Fetch the pages of a benchmark that was published without them. The same command again resumes."""
    done = genrebench.restore(
        source,
        output,
        origin=origin,
        contact=contact,
        delay=delay,
        allow_networks=allow_network or (),
        archive=archive,
        tag=tag,
    )
    if as_json:
        print_json(done)
    else:
        _print_counts(done)
    if done.to_retry:
        raise GenrebenchError(
            f"Pages without an answer yet: {done.to_retry:,}. The others are in {done.folder}; "
            "run the same command again later, or with --from both if a host stays down."
        )


def _print_counts(done: "Restoration") -> None:
    rows = [[genre, *counts.values()] for genre, counts in done.by_genre.items()]
    rows.append(["(all)", done.same, done.changed, done.gone, done.not_yet])
    print_table(["Genre", "Same", "Changed", "Gone", "Not yet"], rows, f"Restored to {done.folder}")
    for title, reasons in (("gone", done.reasons), ("not yet fetched", done.not_yet_reasons)):
        if reasons:
            print_table(["Reason", "Pages"], reasons.items(), f"Why pages are {title}")
