"""Times whole processes, and weighs them with all their children. Linux only."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    command: Sequence[str | Path]
    cwd: Path
    prepare: Callable[[], object] = lambda: None
    """Runs, untimed, before each run."""
    exit_codes: tuple[int, ...] = (0, 1)


def medians(jobs: Mapping[str, Job], runs: int) -> dict[str, float]:
    """Wall seconds. The jobs take turns, so that a noisy moment falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(runs):
        for name, job in jobs.items():
            job.prepare()
            start = time.perf_counter()
            _finish(job, _start(job))
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}


def peak_megabytes(job: Job) -> float:
    """The most memory that the process and its children held at once.

    Sampled as proportional set size, which counts a page shared after a fork once.
    """
    job.prepare()
    process, peak = _start(job), 0
    while process.poll() is None:
        peak = max(peak, sum(map(_kilobytes, _family(process.pid))))
        time.sleep(0.01)
    _finish(job, process)
    return peak / 1024


def _start(job: Job) -> subprocess.Popen[bytes]:
    quiet = subprocess.DEVNULL
    return subprocess.Popen(job.command, cwd=job.cwd, stdin=quiet, stdout=quiet, stderr=quiet)


def _finish(job: Job, process: subprocess.Popen[bytes]) -> None:
    if process.wait() not in job.exit_codes:
        raise SystemExit(f"{job.command} failed in {job.cwd} with exit code {process.returncode}")


def _family(pid: int) -> list[int]:
    found = [pid]
    with suppress(OSError):
        for task in os.listdir(f"/proc/{pid}/task"):
            for child in Path(f"/proc/{pid}/task/{task}/children").read_text().split():
                found += _family(int(child))
    return found


def _kilobytes(pid: int) -> int:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])
    return 0
