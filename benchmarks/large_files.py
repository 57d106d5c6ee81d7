"""Ingests a 49 MB text and a CSV that is past the limit: `python benchmarks/large_files.py`.

It exits 1 if either takes over 600 MB, or the refusal over 3 seconds of CPU.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from ingest import WIKI, write_notes
from measure import Job, peak_megabytes


def write_text(file: Path, ending: str) -> None:
    """Write 49 MB of different notes. An emoji makes Python hold 4 bytes for every letter."""
    notes = file.parent / "notes"
    if not notes.exists():
        write_notes(notes, 1000)
    prose = "\n".join(note.read_text(encoding="utf-8") for note in sorted(notes.iterdir()))
    with file.open("w", encoding="utf-8") as out:
        for copy in range(49_000_000 // len(prose)):
            out.write(prose.replace("the ", f"{copy:03} "))
        out.write(prose[: 49_000_000 % len(prose)])
        out.write(ending)


def measure(label: str, file: Path, code: int) -> tuple[float, float]:
    vault = file.with_suffix(".vault")
    subprocess.run([*WIKI, "init", vault], check=True, capture_output=True)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    job = Job([*WIKI, "ingest", file, "--vault", vault], file.parent, exit_codes=(code,))
    peak = peak_megabytes(job)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"| {label} | {file.stat().st_size / 1e6:.0f} MB | {cpu:.1f} s | {peak:.0f} MB |")
    return cpu, peak


def main() -> int:
    print("| Source | Size | CPU | Peak memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in ("cache", "state", "config"):
            os.environ[f"WIKI_{name.upper()}_DIR"] = os.path.join(folder, name)
        plain, wide, table = (Path(folder, name) for name in ("a.txt", "b.txt", "c.csv"))
        write_text(plain, "Done.\n")
        write_text(wide, "Done 🎉\n")
        table.write_text("a,b,c,d,e,f,g,h\n" * 2_800_000, encoding="utf-8")
        runs = [
            measure("Text", plain, 0),
            measure("Text with an emoji", wide, 0),
            measure("CSV, refused", table, 1),
        ]
    return int(max(peak for _, peak in runs) > 600 or runs[-1][0] > 3)


if __name__ == "__main__":
    sys.exit(main())
