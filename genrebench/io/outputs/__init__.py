"""The one rule for outputs. A command claims each before its work, and writes it inside the block:

    with claim_file(output, PREDICTIONS):
        write_rows(output, rows)

A claim refuses anything but an earlier output of the same kind, keeps other writers out, and clears what a
killed run left. The thread that holds a claim may make it again.
"""

from genrebench.io.outputs.claims import (
    check_file,
    check_folder,
    claim_file,
    claim_folder,
    claim_for_replacing,
    replacing_folder,
)

__all__ = [
    "check_file",
    "check_folder",
    "claim_file",
    "claim_folder",
    "claim_for_replacing",
    "replacing_folder",
]
