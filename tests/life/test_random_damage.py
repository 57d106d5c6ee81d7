"""No accident to a vault's files brings back a value that the log knows to be outdated."""

import json
import os
import random
import shutil

import pytest

from wikiagent import WikiError

ROUNDS = int(os.environ.get("WIKI_TEST_DAMAGE_ROUNDS", "3"))
LOG = "wiki/log.md"


def write_history(run, outside):
    """Record each kind of change. Return the values that each key must never plainly give."""

    def claim(*words):
        return run("claim", *words)["claim"]["id"]

    def batch(*rows):
        file = outside / "batch.jsonl"
        file.write_text("\n".join(map(json.dumps, rows)))
        run("claim", "--batch", file)
        return {a["key"]: a["claims"][0]["id"] for a in run("current")["answers"]}

    (outside / "pay.md").write_text("# Pay\n\nIt is new.\n")
    private = run("ingest", outside / "pay.md", "--private")["sources"][0]["page"]
    names = ["chain", "retracted", "restored", "disputed", "resolved", "accepted", "hidden"]
    names += ["left", "right"]
    # More pages than a log entry links.
    rows = [{"key": key, "value": "old"} for key in (*(f"filler/{n}" for n in range(20)), *names)]
    rows += [{"key": "chain", "value": "older", "supersedes": "#21"}]
    ids = batch(*rows)
    claim("chain", "new", "--supersedes", ids["chain"])
    run("retract", ids["retracted"], "--reason", "wrong")
    wrong = claim("restored", "wrong", "--supersedes", ids["restored"])
    run("retract", wrong, "--restore", "--reason", "wrong")
    claim("disputed", "other")
    run("resolve", "resolved", "--keep", claim("resolved", "new"), "--reason", "checked")
    run("accept", claim("accepted", "new", "--proposed"))
    claim("hidden", "new", "--source", private, "--supersedes", ids["hidden"])
    run("contradict", ids["left"], ids["right"])
    outdated = {key: {"old", "older", "other"} for key in names}
    return outdated | {"restored": {"wrong"}}


def damage(root, rng):
    """Delete, move, copy, empty or stub a file or a folder. Return what was done."""
    paths = sorted(p for p in root.rglob("*") if not {".git", ".wiki"} & {*p.parts})
    records = [p for p in paths if p.parent.name == "claims" and "filler" not in p.name]
    path = rng.choice(records if records and rng.random() < 0.7 else paths)
    how = rng.choice(["delete", "move", "copy", "empty", "stub"])
    folder = root / rng.choice(["Archive", "wiki/old", "wiki/claims", "raw", ".trash", "."])
    target = folder / rng.choice([path.name, f"{path.stem} 1{path.suffix}", f"Kept{path.suffix}"])
    if how in ("move", "copy"):
        if not (target.exists() or target.is_relative_to(path)):
            folder.mkdir(parents=True, exist_ok=True)
            copy = shutil.copytree if path.is_dir() else shutil.copy
            (shutil.move if how == "move" else copy)(path, target)
    elif path.is_dir():
        shutil.rmtree(path)
    elif how == "empty":
        path.write_bytes(b"")
    else:
        path.unlink()
        if how == "stub":
            path.with_name(f".{path.name}.icloud").write_bytes(b"bplist00")
    return f"{how} {path.relative_to(root)} ({target.relative_to(root)})"


def revived(wiki, outdated):
    try:
        answers = {key: wiki.api.current(key) for key in outdated}
    except WikiError as error:
        assert error.code == "pages-moved"
        return []
    return [k for k, a in answers.items() if a.state == "current" and a.value in outdated[k]]


@pytest.mark.parametrize("writer", ["this version", "the release"])
def test_no_accident_revives_a_value(writer, request, folder, at, git, tmp_path):
    if writer == "the release":
        run = request.getfixturevalue("old")
        run("init", folder.root, "--git")
    else:
        folder.json("init", "--git")

        def run(*words):
            return folder(*words, "--json").json

    outdated = write_history(run, tmp_path)
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "history")
    assert revived(folder, outdated) == []
    log, wiki, judged = folder.read(LOG), at(tmp_path / "damaged"), 0
    for seed in range(ROUNDS):
        rng, work = random.Random(seed), tmp_path / f"round {seed}"
        # One path for every round, so that the caches must follow the damage too.
        shutil.copytree(folder.root, wiki.root)
        git(folder, "clone", "-q", "--bare", ".", work / "origin.git")
        git(wiki, "remote", "add", "origin", work / "origin.git")
        done = [damage(wiki.root, rng) for _ in range(rng.randint(1, 8))]
        if (wiki.root / LOG).is_file() and wiki.read(LOG) == log:
            judged += 1
            assert revived(wiki, outdated) == [], (seed, done)
            for command in rng.choice([[], ["lint --fix"], ["sync"], ["lint --fix", "sync"]]):
                code = wiki(*command.split()).code
                assert revived(wiki, outdated) == [], (seed, done, command)
                if command == "sync" and code < 2:
                    git(wiki, "clone", "-q", work / "origin.git", work / "teammate")
                    assert revived(at(work / "teammate"), outdated) == [], (seed, done)
        shutil.rmtree(wiki.root)
        shutil.rmtree(work)
    assert judged >= ROUNDS // 2
