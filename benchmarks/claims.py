"""What `current KEY` and `claim` cost with 10,000 claims, against 100.

    python benchmarks/claims.py [--claims 10000] [--runs 9]

Each is a whole process, in CPU time. Every command first checks all files for changes, which grows
with the vault. That is measured alone, and its growth is taken off before comparing.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

WIKI = [sys.executable, "-m", "wikiagent"]
CHECK = """
from wikiagent import Wiki
from wikiagent.catalog import reading
from wikiagent.vault import Vault
with reading(Vault(Wiki.open().root)): pass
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=10_000)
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
