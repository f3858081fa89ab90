"""Check that genrebench works as users get it: from a wheel built from the sdist, and from a git URL.

Each goes into a fresh environment and runs `genrebench demo` outside the checkout. The git install
takes what is committed. Needs uv and git.

Run: python scripts/check_install.py [wheel] [git]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
# Any of these could let the checkout or the corpora stand in for a file that the package lacks.
_LEAKS = ("PYTHONPATH", "VIRTUAL_ENV", "GENREBENCH_DATA", "NUMBA_CACHE_DIR")
_MOST_WHEEL_BYTES = 60e6


def run(folder: Path, *command: object) -> None:
    print("$", *command, flush=True)
    environment = {name: value for name, value in os.environ.items() if name not in _LEAKS}
    if subprocess.run(list(map(str, command)), cwd=folder, env=environment).returncode:
        sys.exit("The command above failed.")


def wheel_from_sdist(folder: Path) -> str:
    run(folder, "uv", "build", "--quiet", "--sdist", "--out-dir", folder, CHECKOUT)
    run(folder, "uv", "build", "--quiet", "--wheel", "--out-dir", folder, *folder.glob("*.tar.gz"))
    (wheel,) = folder.glob("*.whl")
    print(f"{wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB")
    if wheel.stat().st_size > _MOST_WHEEL_BYTES:
        sys.exit(f"The wheel may take {_MOST_WHEEL_BYTES / 1e6:.0f} MB at most.")
    return str(wheel)


def git_url(folder: Path) -> str:
    return f"genrebench @ git+{CHECKOUT.as_uri()}"


def check(requirement: str, folder: Path) -> None:
    run(folder, "uv", "venv", "--quiet", "--python", sys.executable, "venv")
    run(folder, "uv", "pip", "install", "--quiet", "--python", "venv", requirement)
    genrebench = folder / "venv" / ("Scripts" if os.name == "nt" else "bin") / "genrebench"
    started = time.monotonic()
    run(folder, genrebench, "demo", "demo")
    print(f"The demo took {time.monotonic() - started:.0f} s, compiling included.")
    if not (folder / "demo" / "report.html").is_file():
        sys.exit("The demo wrote no report.html.")
    # These read the other data files of the package: the bundled recipes and the shipped models.
    run(folder, genrebench, "init", "project", "--from", "santini7")
    run(folder, genrebench, "predict", Path("demo") / "report.html")


def main() -> None:
    ways = {"wheel": wheel_from_sdist, "git": git_url}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ways", nargs="*", help="wheel, git, or by default both")
    chosen = parser.parse_args().ways or list(ways)
    if not set(chosen) <= set(ways):
        parser.error("choose from wheel and git")
    for way in chosen:
        with tempfile.TemporaryDirectory() as folder:
            check(ways[way](Path(folder)), Path(folder))
        print(f"The {way} install works.")


if __name__ == "__main__":
    main()
