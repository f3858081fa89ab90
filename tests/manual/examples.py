"""The manual's code blocks, and running them as a reader would."""

import re
import shlex
from pathlib import Path

from tests.commands import run_python

ROOT = Path(__file__).parents[2]
WALK_THROUGHS = sorted((ROOT / "docs").glob("tutorial-*.md"))


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def examples(page):
    """`sh` blocks need the web or a person, and are not run."""
    return [(language, code) for language, code in blocks(page) if language in ("console", "python")]


def arguments_of(line):
    program, *arguments = shlex.split(line)
    assert program == "genrebench"
    return arguments


def run_examples(page, folder, run_command):
    for language, code in examples(page):
        if language == "python":
            (folder / "example.py").write_text(code, "utf-8")
            done = run_python("example.py", cwd=folder)
            assert done.returncode == 0, done.stderr
        else:
            for line in code.splitlines():
                run_command(arguments_of(line))
