"""Where the shipped models and tables are."""

from pathlib import Path

DATA_FOLDER = Path(__file__).parent.parent / "data"
