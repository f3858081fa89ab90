"""Check that every dependency has a wheel on each platform and Python that the README names. Needs uv."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
# As the README calls them, and as uv does.
PLATFORMS = {
    "Linux (x86-64)": "x86_64-manylinux_2_28",
    "macOS 14 or later (Apple silicon)": "aarch64-apple-darwin",
    "Windows (x86-64)": "x86_64-pc-windows-msvc",
}


def pythons() -> list[str]:
    classifiers = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]["classifiers"]
    return [line.rpartition(" ")[2] for line in classifiers if line.startswith("Programming Language")]


def missing_wheels(platform: str, python: str) -> str:
    """uv's complaint, or nothing."""
    command = [
        "uv",
        "pip",
        "compile",
        "--quiet",
        "pyproject.toml",
        "--extra",
        "all",
        "--only-binary",
        ":all:",
    ]
    command += ["--python-platform", platform, "--python-version", python]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    done = subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


def main() -> None:
    for name, platform in PLATFORMS.items():
        for python in pythons():
            if complaint := missing_wheels(platform, python):
                sys.exit(f"{name}, Python {python}: {complaint}")
            print(f"{name}, Python {python}: every dependency has a wheel.")


if __name__ == "__main__":
    main()
