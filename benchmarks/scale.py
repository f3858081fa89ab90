"""Speed and memory at scale: `python -m benchmarks.scale [inputs|cores|memory] [--pages N]`.

inputs  pages a second through each input form, beside reading the file alone, and gzipped WARC beside
        FastWARC and warcio
cores   `predict` with two cores beside one, as whole processes
memory  the peak memory of `predict` and `features`, with their workers, at N and 10 times N pages
"""

import argparse
import csv
import gzip
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

import psutil
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.corpora import corpus
from genrebench.api.inputs import open_inputs
from genrebench.cli.output import print_table
from genrebench.core.page import Page

DEFAULT_PAGES = {"inputs": 1_500, "cores": 20_000, "memory": 10_000}


def sample(name: str, count: int) -> list[Page]:
    """A corpus's pages, over and over."""
    return list(islice(cycle(open_inputs(corpus(name))), count))


def warc_record(page: Page) -> bytes:
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + (page.html or b"")
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Record-ID: <{UUID(int=abs(hash(page.id))).urn}>\r\n"
        f"WARC-Date: 2024-01-01T00:00:00Z\r\nWARC-Target-URI: {page.url or 'https://example.org/'}\r\n"
        f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def write_warc(path: Path, pages: list[Page]) -> None:
    records: dict[str, bytes] = {}
    with path.open("wb") as file:
        for page in pages:
            if page.id not in records:
                record = warc_record(page)
                records[page.id] = gzip.compress(record, 6) if path.suffix == ".gz" else record
            file.write(records[page.id])


def as_rows(pages: list[Page]) -> Iterator[dict[str, str | None]]:
    return ({"id": page.id, "url": page.url, "html": page.markup()} for page in pages)


def write_parquet(path: Path, pages: list[Page]) -> None:
    table = pa.Table.from_pylist([{"id": page.id, "url": page.url, "html": page.html} for page in pages])
    pq.write_table(table, path, row_group_size=250, compression="zstd")


def write_json_lines(path: Path, pages: list[Page]) -> None:
    with gzip.open(path, "wb", 6) if path.suffix == ".gz" else path.open("wb") as file:
        file.writelines(json.dumps(row).encode() + b"\n" for row in as_rows(pages))


def write_csv(path: Path, pages: list[Page]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, ["id", "url", "html"])
        writer.writeheader()
        writer.writerows(as_rows(pages))


def write_folder(path: Path, pages: list[Page]) -> None:
    path.mkdir()
    for number, page in enumerate(pages):
        (path / f"{number}.html").write_bytes(page.html or b"")


def read_alone(path: Path) -> Iterator[object]:
    """The least that any reader must do: get the bytes, unpacked by the usual library."""
    if path.is_dir():
        yield from (file.read_bytes() for file in path.iterdir())
    elif path.suffix == ".parquet":
        yield from pq.ParquetFile(path).iter_batches(64, use_threads=False)
    else:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            yield from iter(lambda: file.read(2**20), b"")


def read_with_fastwarc(path: Path) -> Iterator[bytes]:
    from fastwarc.warc import ArchiveIterator, WarcRecordType

    return (record.reader.read() for record in ArchiveIterator(str(path), WarcRecordType.response))


def read_with_warcio(path: Path) -> Iterator[bytes]:
    from warcio.archiveiterator import ArchiveIterator

    with path.open("rb") as file:
        yield from (record.content_stream().read() for record in ArchiveIterator(file))


def cpu_seconds(reader: Callable[[Path], Iterable[object]], path: Path) -> float:
    """The best of three."""
    times = []
    for _ in range(3):
        started = time.process_time()
        for _item in reader(path):
            pass
        times.append(time.process_time() - started)
    return min(times)


def measure_inputs(pages: list[Page], folder: Path) -> None:
    writers = {
        "a.warc.gz": write_warc,
        "a.warc": write_warc,
        "a.parquet": write_parquet,
        "a.jsonl": write_json_lines,
        "a.jsonl.gz": write_json_lines,
        "a.csv": write_csv,
        "html-files": write_folder,
    }
    peers = {"FastWARC": read_with_fastwarc, "warcio": read_with_warcio}
    rows = []
    for name, write in writers.items():
        write(path := folder / name, pages)
        ours = cpu_seconds(open_inputs, path)
        for peer, reader in ({"the file alone": read_alone} | (peers if name == "a.warc.gz" else {})).items():
            theirs = cpu_seconds(reader, path)
            speeds = (round(len(pages) / seconds) for seconds in (ours, theirs))
            rows.append((name.removeprefix("a."), peer, *speeds, theirs / ours))
    print_table(("Input", "Beside", "Our pages/s", "Its pages/s", "Ratio"), rows)


def start(*arguments: object) -> psutil.Popen:
    command = [sys.executable, "-m", "genrebench", *map(str, arguments)]
    return psutil.Popen(command, stdout=subprocess.DEVNULL)


def wait_for(process: psutil.Popen) -> None:
    if process.wait():
        sys.exit(f"{' '.join(process.args)} failed.")


def measure_cores(pages: list[Page], folder: Path) -> None:
    write_warc(archive := folder / "a.warc.gz", pages)
    write_warc(small := folder / "small.warc.gz", pages[:50])
    wait_for(start("predict", small, "-o", folder / "out.parquet"))  # compiles, if that is still to do
    seconds = {}
    for jobs in (1, 2):
        started = time.perf_counter()
        wait_for(start("predict", archive, "--jobs", jobs, "-o", folder / "out.parquet"))
        seconds[jobs] = time.perf_counter() - started
    rows = [(jobs, taken, round(len(pages) / taken), seconds[1] / taken) for jobs, taken in seconds.items()]
    print_table(("Cores", "Seconds", "Pages/s", "Speed-up"), rows)
    print(f"At one core's rate, a billion such pages take {seconds[1] / len(pages) * 1e9 / 3600:,.0f} hours.")


def peak_mebibytes(process: psutil.Popen) -> int:
    """Of a process and its workers together. Where the system tells, shared memory counts once."""
    peak = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            uses = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
            peak = max(peak, sum(getattr(use, "pss", use.rss) for use in uses))
        time.sleep(0.2)
    wait_for(process)
    return peak >> 20


def measure_memory(pages: list[Page], folder: Path) -> None:
    commands = {"predict": (), "features": ("--view", "set1")}
    sizes = (len(pages), 10 * len(pages))
    for times, size in zip((1, 10), sizes, strict=True):
        write_warc(folder / f"{size}.warc.gz", pages * times)
    rows = []
    for command, options in commands.items():
        runs = (
            start(command, folder / f"{n}.warc.gz", *options, "-o", folder / f"{command}.parquet")
            for n in sizes
        )
        small, large = map(peak_mebibytes, runs)
        rows.append((command, small, large, large / small))
    print_table(("Command", *(f"MiB at {size:,}" for size in sizes), "Ratio"), rows)


def main() -> None:
    measures = {"inputs": measure_inputs, "cores": measure_cores, "memory": measure_memory}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", nargs="?", choices=measures, help="default: all three")
    parser.add_argument("--pages", type=int, help=f"default: {DEFAULT_PAGES}")
    parser.add_argument("--corpus", default="wcxb-dev")
    arguments = parser.parse_args()
    for name in [arguments.measure] if arguments.measure else measures:
        with TemporaryDirectory() as folder:
            measures[name](sample(arguments.corpus, arguments.pages or DEFAULT_PAGES[name]), Path(folder))


if __name__ == "__main__":
    main()
