"""Measures whether the prompt hook brings the claim that matters, and stays quiet otherwise.

    python benchmarks/recall.py FOLDER [--misses]

FOLDER holds `claims.jsonl`, a batch for `wiki claim`, and `prompts.jsonl`, whose lines are like
`{"prompt": "...", "facts": [12]}`. The numbers are the lines of the claims that matter, of which
one is enough. Each prompt goes to the installed hook as the first of a conversation.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

WIKI = Path(sys.executable).with_name("wiki")
SCOPE = "acme/app"


def run(*line: object, given: str = "") -> str:
    done = subprocess.run(list(map(str, line)), input=given, capture_output=True, encoding="utf-8")
    if done.returncode or ("hook" in line and done.stderr):
        raise SystemExit(f"{line} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def rows(file: Path) -> list[dict]:
    return [json.loads(line) for line in file.read_text("utf-8").split("\n") if line.strip()]


def install(home: Path, claims: list[dict]) -> list[str]:
    """Make a vault with these claims in a throw-away home, and return the hook's command."""
    for name in [n for n in os.environ if n.startswith(("CLAUDE", "WIKI_", "XDG_", "GIT_"))]:
        del os.environ[name]
    os.environ["HOME"] = str(home)
    (home / "app").mkdir()
    os.chdir(home / "app")
    run("git", "init", "-q")
    run("git", "remote", "add", "origin", f"git@example.com:{SCOPE}.git")
    run(WIKI, "init", home / "vault")
    run(WIKI, "install", "--vault", home / "vault")
    batch = "\n".join(json.dumps({"scope": SCOPE} | claim) for claim in claims)
    run(WIKI, "claim", "--batch", "-", given=batch)
    hooks = json.loads((home / ".claude/settings.json").read_text())["hooks"]
    handler = hooks["UserPromptSubmit"][0]["hooks"][0]
    return [handler["command"], *handler["args"]]


def brought(hook: list[str], session: str, prompt: str) -> list[str]:
    """Return the keys that the hook brings."""
    reply = run(*hook, given=json.dumps({"session_id": session, "prompt": prompt}))
    text = json.loads(reply)["hookSpecificOutput"]["additionalContext"] if reply else ""
    return [line.split()[1] for line in text.split("\n")[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="Print each wrong result.")
    options = parser.parse_args()
    claims, prompts = (rows(options.folder / f"{name}.jsonl") for name in ("claims", "prompts"))
    hits, noise, sizes = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        hook = install(Path(folder).resolve(), claims)
        for number, row in enumerate(prompts):
            keys = brought(hook, f"s{number}", row["prompt"])
            if wanted := [claims[line - 1]["key"].lower() for line in row["facts"]]:
                hits.append(right := not set(wanted).isdisjoint(keys))
            else:
                noise.append(not (right := not keys))
            sizes += [len(keys)] if keys else []
            if options.misses and not right:
                print(f"{row['prompt']}\n  wanted {wanted}, brought {keys}")
        os.chdir(Path(folder).parent)
    print(f"{len(claims)} claims")
    print(f"The claim that matters is brought for {sum(hits)} of {len(hits)} prompts.")
    print(f"Of {len(noise)} prompts for which none matters, {sum(noise)} bring something.")
    print(f"When something is brought, it is {sum(sizes) / max(len(sizes), 1):.1f} lines.")


if __name__ == "__main__":
    main()
