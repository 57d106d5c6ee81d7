"""Writes the example vault to the folder named, with the story's dates and repeatable ids."""

import random
import shutil
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path
from unittest import mock

import time_machine
from story import build, use_home

REMOTE = "https://git.example/skerrow/tidewatch.git"


def start_repository() -> None:
    # A project with no remote is known by its folder, which here is a temporary one.
    subprocess.run(["git", "init", "-q", "-b", "main"], check=True)
    subprocess.run(["git", "remote", "add", "origin", REMOTE], check=True)


def main() -> None:
    target = Path(sys.argv[1]).resolve()
    if target.exists() and not (target / "wiki" / "meta" / "About this vault.md").exists():
        raise SystemExit(f"{target} is not the example vault, so it was left alone.")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        mock.patch("wikiagent.catalog.change.urandom", random.Random(1).randbytes),
        time_machine.travel(0, tick=False) as clock,
    ):
        home = Path(scratch).resolve()
        use_home(home)
        start_repository()
        # Not beside the project, `tidewatch`, which is the same name to Windows and macOS.
        vault = home / "vaults" / "Tidewatch"
        build(vault, lambda day: clock.move_to(datetime.fromisoformat(f"{day}T15:00Z")))
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(vault, target, ignore=shutil.ignore_patterns(".wiki"))


if __name__ == "__main__":
    main()
