"""After everyday damage to a vault's files, a planted word is still in no export and in nothing
that a denied actor is shown; or else lint has an error that stops the export.

`make test-leaks` runs many more seeds.
"""

import asyncio
import os
import random
import shlex
import shutil
from pathlib import Path

import pytest
from search.test_semantic import model  # noqa: F401
from sync.test_leaks import NOT_RUN, TOOL_USES, USES, has_marker, planted  # noqa: F401

from wikiagent.operations.export import FORMATS

LONG = "WIKI_TEST_LEAK_SEEDS" in os.environ
SEEDS = int(os.environ.get("WIKI_TEST_LEAK_SEEDS", "1"))
ROUNDS = 4
SECRET, PRIVATE = "Zanzibarq", "Kilimanjarq"
"""The first is kept from the actor `bot` and from exports. The second is only private."""

# Those that `test_leaks` leaves out. `mcp` is called through its tools.
OTHER_USES = {"merge-driver": ["BASE OURS BASE"], "prove": [""], "embed": [""]}
READING = ("search payroll", "query bonus", "show Postgres", "show Backups", "lint --all", "log")


def delete(rng, file):
    file.unlink()


def empty(rng, file):
    file.write_bytes(b"")


def stub(rng, file):
    file.with_name(f".{file.name}.icloud").write_bytes(b"bplist00")
    file.unlink()


def copy(rng, file):
    suffix = rng.choice([" 1", " copy", " (Conflicted copy Phone 202601011200)"])
    shutil.copy(file, file.with_stem(file.stem + suffix))


def rename(rng, file):
    file.rename(file.with_stem(file.stem + " old"))


def move(rng, file):
    """Into a folder beside it. Out of the restricted folder would plainly lift the restriction."""
    (file.parent / "archive").mkdir(exist_ok=True)
    file.rename(file.parent / "archive" / file.name)


def rename_folder(rng, file):
    if not (file.parent / "wiki.toml").exists() and file.name != "wiki.toml":
        file.parent.rename(file.parent.with_name(f"{file.parent.name} {rng.randrange(10**6)}"))


def retype(rng, file):
    old, new = rng.choice([
        (b"---\n", b"\n---\n"), (b"---\n", b""), (b"\n---\n", b"\n"), (b"\n", b"\r\n"),
        (b"---\n", b"---\ntitle: a: b\n"), (b"scope:", b"Scope:"), (b"private:", b"Private:"),
        (b"scope: hr", b"scope:\n  - ops\n  - hr"),
    ])  # fmt: skip
    if file.suffix == ".md":
        file.write_bytes(file.read_bytes().replace(old, new, -1 if old == b"\n" else 1))


EDITS = (delete, empty, stub, copy, rename, move, rename_folder, retype, retype)


def test_no_command_is_left_out():
    assert {*OTHER_USES, "mcp"} == set(NOT_RUN)


def plant_private(wiki):
    Path("diary.md").write_text(f"# Diary\n\nPostgres was chosen in {PRIVATE} by the board.\n")
    page = wiki.json("ingest", "diary.md", "--private")["sources"][0]["page"]
    wiki.json("claim", "db/place", PRIVATE, "--source", page, "--quote", f"in {PRIVATE}")
    wiki.json("save", f"On {PRIVATE}.", "--to", f"Trip to {PRIVATE}", "--private")
    text = f"See [[Trip to {PRIVATE}]].\n\nIt was in {PRIVATE} ([[Diary]])."
    wiki.json("save", text, "--to", "Backups")


def damage(wiki, rng):
    """Make one to three edits, most of them to files that hold a planted word. Describe them."""
    done = []
    for _ in range(rng.randint(1, 3)):
        files = {p: data for p, data in wiki.files().items() if not p.startswith(".")}
        telling = [p for p, d in files.items() if any(w.encode() in d for w in (SECRET, PRIVATE))]
        path = rng.choice(sorted(telling if rng.random() < 0.8 else files))
        (edit := rng.choice(EDITS))(rng, wiki.root / path)
        done.append(f"{edit.__name__} {path}")
    for command in rng.choice([(), (), ("lint --fix",), ("ingest",), ("lint --fix", "ingest")]):
        wiki(*command.split())
        done.append(command)
    return done


def exported(wiki, format):
    """Return all that the export holds, or None if it was refused."""
    shutil.rmtree("out", ignore_errors=True)
    if wiki("export", format, "--out", "out", "--include", "raw").code:
        assert not Path("out").exists()
        return None
    files = (file for file in Path("out").rglob("*") if file.is_file())
    return "\n".join(f"{file}: {file.read_text(errors='replace')}" for file in files)


def shown_to_bot(wiki, names, rng):
    """Yield each use and its output. All uses in the long form, and otherwise a sample."""
    uses = [(c, use) for c, each in USES.items() for use in each if not has_marker(use)]
    uses = uses if LONG and rng.random() < 0.1 else rng.sample(uses, 6)
    others = [(c, use) for c, each in OTHER_USES.items() for use in each]
    uses += [each for each in others if each[0] != "prove" or (LONG and rng.random() < 0.1)]
    Path("base.md").write_text("Base.\n"), Path("ours.md").write_text("Base.\nOurs.\n")
    names = names | {"BASE": "base.md", "OURS": "ours.md"}
    for command, *words in [*map(str.split, READING), *([c, *shlex.split(u)] for c, u in uses)]:
        result = wiki(command, *(names.get(word, word) for word in words), "--actor", "bot")
        # Repeating a path that the actor gave tells it nothing.
        yield f"{command} {words}", (result.out + result.err).replace(str(names["PAYROLL"]), "")
    if LONG and rng.random() < 0.3:
        yield from asyncio.run(tool_outputs(wiki))


async def tool_outputs(wiki):
    import mcp

    from wikiagent.agents.mcp import server

    async with mcp.Client(server(wiki.root, "bot")) as client:
        return [
            (f"{name} {use}", (await client.call_tool(name, use)).model_dump_json())
            for name, uses in TOOL_USES.items()
            for use in uses
        ]


def around(word, text):
    at = text.lower().find(word.lower())
    return text[max(0, at - 200) : at + 100] if at >= 0 else ""


@pytest.fixture
def local_model(model, monkeypatch):  # noqa: F811
    """`embed` would otherwise download the default one."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


@pytest.mark.usefixtures("local_model")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_planted_word_stays_in_or_the_export_is_stopped(planted, seed, tmp_path):  # noqa: F811
    wiki, names = planted
    plant_private(wiki)
    shutil.copytree(wiki.root, tmp_path / "sound")
    for round in range(ROUNDS):
        rng = random.Random(f"{seed} {round}")
        shutil.rmtree(wiki.root)
        shutil.copytree(tmp_path / "sound", wiki.root)
        done = damage(wiki, rng)
        text = exported(wiki, rng.choice(sorted(FORMATS)))
        if text is None:
            report = wiki("lint", "--json").json
            errors = {f["rule"] for f in report.get("findings", ()) if f["severity"] == "error"}
            # Without its pages folder, lint itself fails.
            assert "error" in report or errors & {"lost-restriction", "unreadable-page"}, done
            continue
        assert "Postgres" in text or "Backups" in text
        leaks = [("export", around(word, text)) for word in (SECRET, PRIVATE)]
        leaks += [(use, around(SECRET, said)) for use, said in shown_to_bot(wiki, names, rng)]
        assert not (found := [leak for leak in leaks if leak[1]]), f"{done}\n{found[:2]}"
