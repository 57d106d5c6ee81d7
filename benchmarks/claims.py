"""What `current KEY` and `claim` cost with 10,000 claims, against 100.

    python benchmarks/claims.py [--claims 10000] [--entries 20000] [--runs 9]

Each is a whole process, in CPU time. Every command first checks all files for changes, which grows
with the vault. That is measured alone, and its growth is taken off before comparing.

Then the log is lengthened to 20,000 entries, and the check for missing records is timed inside
`current KEY`, with the import of its modules, against the rest of that process.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from wikiagent.vault import log

WIKI = [sys.executable, "-m", "wikiagent"]
CHECK = """
from wikiagent import Wiki
from wikiagent.catalog import reading
from wikiagent.vault import Vault
with reading(Vault(Wiki.open().root)): pass
"""
MISSING = """
import sys, time
from wikiagent.__main__ import _run
import wikiagent.catalog.incremental, wikiagent.catalog.readers, wikiagent.claims.page
start = time.process_time()
from wikiagent.claims import missing
spent, absences = time.process_time() - start, missing.absences

def timed(view):
    global spent
    start = time.process_time()
    found = absences(view)
    spent += time.process_time() - start
    return found

missing.absences = timed
assert _run(["current", "service-1/database"]) == 0
open(sys.argv[1], "w").write(str(1000 * spent))
"""
TOPICS = ["database", "owner", "backup/time", "region", "budget"]


def cpu(vault: Path, *command: str, stdin: str = "") -> float:
    """The milliseconds that a command takes, in user and system time."""
    environment = os.environ | {"WIKI_VAULT": str(vault), "WIKI_ACTOR": "benchmark"}
    environment |= {f"WIKI_{k.upper()}_DIR": f"{vault}-{k}" for k in ("cache", "state", "config")}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run(
        command, env=environment, input=stdin, text=True, check=True, stdout=subprocess.DEVNULL
    )
    return 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def fill(vault: Path, claims: int) -> float:
    """Every fourth claim replaces the one before it."""
    rows = []
    for number in range(claims):
        replaces = number % 4 == 3
        slot = number - replaces
        key = f"service-{slot // 5}/{TOPICS[slot % 5]}"
        row = {"key": key, "value": f"value {number}", "decision": slot % 2 == 0}
        rows.append(row | ({"supersedes": f"#{number}"} if replaces else {}))
    cpu(vault, *WIKI, "init", str(vault))
    return cpu(vault, *WIKI, "claim", "--batch", "-", stdin="\n".join(map(json.dumps, rows)))


def lengthen_log(vault: Path, entries: int) -> None:
    """Append sound entries, each as a `save` would write it."""
    file = vault / "wiki/log.md"
    parts = [file.read_text(encoding="utf-8")]
    for number in range(entries - parts[0].count("<!-- wiki {")):
        about = {"verb": "save", "title": f"Page {number}", "detail": f"By b: [[Page {number}]]"}
        now, op = datetime.now(UTC), f"p{number:07}"
        parts.append(log.new_entry(parts[-1], time=now, op=op, actor="b", facts={}, **about))
    file.write_text("".join(parts), encoding="utf-8")


def time_missing_check(vault: Path, runs: int) -> None:
    """Print what the check adds to `current KEY`, after each kind of change to the vault."""
    result = vault.with_name("spent")
    changes = {
        "no change": lambda run: None,
        "a claim": lambda run: cpu(vault, *WIKI, "claim", f"later-{run}/region", "eu"),
        "an edit by hand": lambda run: (vault / "wiki/Edited.md").write_text(f"Edit {run}."),
    }
    for name, change in changes.items():
        pairs = []
        for run in range(runs + 1):
            change(run)
            whole = cpu(vault, sys.executable, "-c", MISSING, str(result))
            pairs.append((spent := float(result.read_text()), whole - spent))
        spent, rest = map(median, zip(*pairs[1:], strict=True))
        print(f"Missing records, after {name}: {spent:.1f} ms on {rest:.0f}; {spent / rest:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=10_000)
    parser.add_argument("--entries", type=int, default=20_000)
    parser.add_argument("--runs", type=int, default=9)
    options = parser.parse_args()
    sizes = (100, options.claims)
    times: dict[tuple[str, int], list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        vaults = {size: Path(folder, f"vault-{size}") for size in sizes}
        for size, vault in vaults.items():
            print(f"A batch of {size:,}: {fill(vault, size) / 1000:.1f} s")
        # The cache does not trust the times of files that were written a moment ago.
        time.sleep(3)
        for run in range(options.runs + 1):
            jobs = {
                "claim": [*WIKI, "claim", f"new-{run}/region", "eu"],
                "current KEY": [*WIKI, "current", "service-1/database"],
                "the check": [sys.executable, "-c", CHECK],
            }
            for name, command in jobs.items():
                for size, vault in vaults.items():
                    times.setdefault((name, size), []).append(cpu(vault, *command))
        lengthen_log(vaults[options.claims], options.entries)
        time_missing_check(vaults[options.claims], options.runs)
    # The first run fills the cache.
    small, large = ({name: median(times[name, size][1:]) for name in jobs} for size in sizes)
    growth = large["the check"] - small["the check"]
    print(f"The check for changed files grows by {growth:.0f} ms.")
    for name in ("current KEY", "claim"):
        ratio = (large[name] - growth) / small[name]
        print(
            f"{name}: {small[name]:.0f} ms, then {large[name]:.0f}; {ratio:.2f}x beyond the check"
        )


if __name__ == "__main__":
    main()
