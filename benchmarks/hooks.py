"""Times each hook, as Claude Code runs it, beside a bare Python start and `wiki save`.

    python benchmarks/hooks.py VAULT [--claims N] [--runs N] [--matrix] [--alone]

It works on a copy of VAULT, in a throw-away home. Not on Windows.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

WIKI = Path(sys.executable).with_name("wiki")
SCOPE = "acme/app"
CHANGE = "Deploys collide with the Tuesday import, so ship on Thursdays. "
MATRIX = """
[access."*"]
write = ["**"]
read = ["**", "!scope:acme/other-0"]
"""

Job = Callable[[], tuple[float, float]]


def timed(line: list, given: str = "", expect: str = "") -> tuple[float, float]:
    """Wall and CPU seconds. A hook exits 0 even when it fails, so its output is checked too."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(line, input=given, capture_output=True, text=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode or expect not in done.stdout or ("hook" in line and done.stderr):
        raise SystemExit(f"{line} failed:\n{done.stdout}{done.stderr}")
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def prepare(source: Path, home: Path, claims: int, matrix: bool, alone: bool) -> Path:
    for name in [n for n in os.environ if n.startswith(("CLAUDE", "WIKI_", "XDG_", "GIT_"))]:
        del os.environ[name]
    os.environ["HOME"] = str(home)
    vault = Path(shutil.copytree(source, home / "vault", symlinks=True))
    (home / "app").mkdir()
    os.chdir(home / "app")
    timed(["git", "init", "-q"])
    timed(["git", "remote", "add", "origin", f"git@example.com:{SCOPE}.git"])
    timed([WIKI, "init", vault])
    timed([WIKI, "install", "--vault", vault])
    scopes = [SCOPE] * 10 if alone else [SCOPE, "", *(f"acme/other-{n}" for n in range(8))]
    rows = ({"key": f"part-{n}/size", "value": "7", "scope": scopes[n % 10]} for n in range(claims))
    timed([WIKI, "claim", "--batch", "-"], "\n".join(map(json.dumps, rows)))
    timed([WIKI, "claim", "release/day", "Tuesday", "--scope", SCOPE])
    timed([WIKI, "remember", "editor", "Uses Neovim."])
    timed([WIKI, "wrap", "--file", "-"], "## Goal\n" + "Finish the importer. " * 100)
    if matrix:
        with open(vault / "wiki.toml", "a") as settings:
            settings.write(MATRIX)
    return vault


def jobs(vault: Path, home: Path, matrix: bool) -> dict[str, Job]:
    installed = json.loads((home / ".claude/settings.json").read_text())["hooks"]
    turn = [
        {"type": "user", "message": {"content": "Go on."}},
        {"type": "assistant", "message": {"content": [{"type": "text", "text": "Done. " * 50}]}},
        {"type": "user", "message": {"content": [{"tool_use_id": "1", "content": "x" * 10_000}]}},
    ]
    transcript = home / "transcript.jsonl"
    transcript.write_text("".join(json.dumps(row) + "\n" for row in turn) * 200)
    numbers = count()

    def hook(event: str, expect: str = "", **given: object) -> tuple[float, float]:
        handler = installed[event][0]["hooks"][0]
        common = {"session_id": f"s{next(numbers)}", "transcript_path": str(transcript)}
        return timed([handler["command"], *handler["args"]], json.dumps(common | given), expect)

    def save() -> tuple[float, float]:
        return timed([WIKI, "save", f"Note {next(numbers)}.", "--to", "Hook benchmark"])

    def after_edit() -> tuple[float, float]:
        # As the client saves: by a new file, so that the folder has changed.
        staged = page.with_suffix(".tmp")
        staged.write_text(f"{page.read_text()}\n[[Absent {next(numbers)}]]\n")
        staged.replace(page)
        return hook("PostToolUse", "broken-link", tool_input={"file_path": str(page)})

    def after_pull() -> tuple[float, float]:
        os.utime(vault / "wiki/log.md")
        figures = hook("SessionStart", "first prompt", source="startup", session_id="pulled")
        # The user's typing. The reading that goes on meanwhile is in no figure.
        stale = hook_cache.stat().st_mtime_ns
        deadline = time.monotonic() + 60
        while hook_cache.stat().st_mtime_ns == stale and time.monotonic() < deadline:
            time.sleep(0.05)
        return figures

    def guard(**asked: str) -> tuple[float, float]:
        return hook("PreToolUse", tool_input={"file_path": str(page), **asked})

    save()
    # Work after the wrap, so that this conversation is owed a fallback.
    hook("UserPromptSubmit", session_id="late")
    page = next(vault.rglob("[Hh]ook?benchmark.md"))
    forbidden = {"file_path": str(vault / "wiki/log.md"), "content": ""}
    if matrix:
        forbidden = {"file_path": str(page), "content": "---\nscope: acme/other-0\n---\n"}
    code = {"file_path": "main.py"}
    (hook_cache,) = home.rglob("hooks/glance/*.json")
    return {
        "python -c pass": lambda: timed([sys.executable, "-c", "pass"]),
        "start, after an outside change": after_pull,
        "prompt, with the decisions": lambda: hook(
            "UserPromptSubmit", "/size: 7", session_id="pulled"
        ),
        "wiki save": save,
        "start": lambda: hook("SessionStart", "/size: 7", source="startup"),
        "prompt, bringing nothing": lambda: hook("UserPromptSubmit", prompt="Rename this helper."),
        "prompt, bringing a claim": lambda: hook("UserPromptSubmit", "release/day", prompt=CHANGE),
        "prompt, with a word of every key": lambda: hook(
            "UserPromptSubmit", "/size", prompt="What size is part 10?"
        ),
        "prompt, of 1 MB": lambda: hook("UserPromptSubmit", prompt=CHANGE * 16_000),
        "stop": lambda: hook("Stop"),
        "guard, outside the vault": lambda: hook("PreToolUse", tool_input=code),
        "guard, a page": lambda: guard(old_string="Note", new_string="A note"),
        "guard, a refusal": lambda: hook("PreToolUse", "deny", tool_input=forbidden),
        "edited, outside the vault": lambda: hook("PostToolUse", tool_input=code),
        "edited, a page": after_edit,
        "end, saving a fallback": lambda: hook("SessionEnd", reason="clear", session_id="late"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("--claims", type=int, default=200)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--matrix", action="store_true", help="Hide one scope from the actor.")
    parser.add_argument("--alone", action="store_true", help="Put every claim in this project.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        vault = prepare(
            options.vault.resolve(), home, options.claims, options.matrix, options.alone
        )
        each = jobs(vault, home, options.matrix)
        # The jobs take turns, so that a noisy moment falls on all alike.
        rounds = [[job() for job in each.values()] for _ in range(options.runs)]
        print(
            f"{sum(1 for _ in vault.rglob('*.md')):,} Markdown files, {options.claims:,} claims\n"
        )
        os.chdir(home.parent)
    medians = [
        [statistics.median(figures) for figures in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    ]
    print("| Process | Wall, ms | CPU, ms | CPU, times a bare start |\n|---|--:|--:|--:|")
    for name, (wall, cpu) in zip(each, medians, strict=True):
        print(f"| {name} | {wall * 1000:.0f} | {cpu * 1000:.0f} | {cpu / medians[0][1]:.1f} |")


if __name__ == "__main__":
    main()
