"""The cache never changes an answer."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from datetime import UTC, datetime

import pytest
import time_machine
from catalog.random_edits import FOLDERS, NAMES, Editor, page

from wikiagent import Refused, listing
from wikiagent.agents.hooks import digest
from wikiagent.catalog import parse
from wikiagent.catalog.database import Again
from wikiagent.catalog.retry import retry
from wikiagent.write import hook_cache

QUESTIONS = [
    ("lint",),
    ("graph",),
    ("status",),
    ("search", "firing oxide"),
    ("query", "bisque ash"),
]
ABOUT_TIME = [
    ("timeline",),
    ("timeline", "RFC 41"),
    ("reconcile",),
    ("reconcile", "Minutes 0"),
    ("reconcile", "--question", "Which billing database do we use?"),
    ("gaps",),
    ("current", "*/database", "--table"),
    ("current", "--scope", "."),
    ("history", "billing/database"),
    ("conflicts",),
    ("proposals",),
    ("show", "SQLite"),
    ("search", "provider", "--since", "2022"),
    ("query", "Which billing database do we use?"),
    ("query", "What was the backup time originally?", "--as-of", "2024"),
    ("query", "What is the status of RFC 41?"),
]
PROMPTS = ["Is the billing database still SQLite?", "Stripe is slow at backup time. See RFC 41."]
SEEDS = int(os.environ.get("WIKI_TEST_CACHE_SEEDS", "1"))


def answers(wiki, questions=QUESTIONS, actor="ola"):
    results = {question: wiki(*question, "--json", "--actor", actor) for question in questions}
    assert all(results[question].code < 2 for question in QUESTIONS), results
    draft = wiki("save", "x", "--to", "Z", "--dry-run").out
    return {question: result.json for question, result in results.items()} | {"draft": draft}


def recalled(wiki, actor, session):
    """What the hooks tell a new conversation."""
    told = {"digest": wiki("hook", "digest", "--actor", actor).out}
    for prompt in PROMPTS:
        given = json.dumps({"session_id": f"{session} {prompt}", "prompt": prompt})
        told[prompt] = wiki("hook", "prompt", "--actor", actor, stdin=given).out
    return told


@pytest.fixture
def compare(wiki, monkeypatch, tmp_path_factory):
    """`compare(actor)` asks with the caches and without, and returns the answers if they agree."""

    def rebuild_here(call, scope, seconds):
        hook_cache.rebuild(call.root, call.actor, call.state)
        return call.cache()

    def ask_both(actor, *, hooks):
        empty = tmp_path_factory.mktemp("fresh")

        def ask():
            told = recalled(wiki, actor, empty.name) if hooks else {}
            return told | answers(wiki, QUESTIONS + ABOUT_TIME, actor)

        cached = ask()
        with monkeypatch.context() as patch:
            for name in ("CACHE", "STATE", "CONFIG"):
                patch.setenv(f"WIKI_{name}_DIR", str(empty / name))
            fresh = ask()
        for question, answer in cached.items():
            assert answer == fresh[question], question
        return cached

    # Another process would be slow to start, and would not share the test's clock.
    monkeypatch.setattr(digest, "rebuild_cache", rebuild_here)
    wiki.json("install")
    return ask_both


@pytest.mark.parametrize("seed", range(SEEDS))
def test_after_random_edits_cached_answers_equal_fresh_ones(
    wiki, compare, monkeypatch, tmp_path, seed
):
    """`make test-cache` runs many more seeds."""
    rng = random.Random(seed)
    monkeypatch.setattr("wikiagent.catalog.change.urandom", rng.randbytes)
    editor = Editor(wiki, rng, tmp_path)
    for start in [editor.ingest, editor.claim, editor.write] * 3:
        start()
    seen = [compare("ola", hooks=True)]
    for _ in range(5):
        *_, wrote = (editor.change() for _ in range(rng.randint(2, 6)))
        actor = rng.choice(["ola", "ola", "bot"])
        # Hooks do not look at every file, so they learn of some edits only at the next write.
        seen.append(compare(actor, hooks=wrote))
    with time_machine.travel(datetime(2091, 1, 1, tzinfo=UTC)):
        seen.append(compare("ola", hooks=True))
    unmoved = [q for q in seen[0] if all(each.get(q, seen[0][q]) == seen[0][q] for each in seen)]
    assert len(unmoved) < len(seen[0]) / 2, "the edits should change most answers"


def test_pages_that_are_edited_together_still_reach_each_other(wiki):
    for words in ("See", "Now see"):
        wiki.write("wiki/topics/A.md", f"{words} [[B]].\n")
        wiki.write("wiki/topics/B.md", f"{words} [[A]].\n")
        assert wiki.json("lint", "--rule", "broken-link")["findings"] == []


def settle(wiki):
    """Wait until stamps are trusted: a file written in the last clock tick is always read again."""
    files = [file for file in wiki.root.rglob("*") if file.is_file()]
    while any(listing.settled_stamp(file.stat()) == listing.UNSETTLED for file in files):
        time.sleep(0.01)


@pytest.mark.skipif(os.name == "nt", reason="Windows does not report a change time")
def test_an_edit_that_keeps_size_and_time_is_noticed(wiki):
    file = wiki.write("wiki/topics/A.md", "See [[B]].\n")
    wiki.write("wiki/topics/B.md", "B\n")
    os.utime(file, (1e9, 1e9))
    for target in "CBC":
        settle(wiki)
        wiki("lint")
        file.write_text(f"See [[{target}]].\n")
        os.utime(file, (1e9, 1e9))
        rules = [finding["rule"] for finding in wiki("lint", "--json").json["findings"]]
        assert ("broken-link" in rules) == (target == "C")


@pytest.fixture
def filled(wiki):
    rng = random.Random(0)
    for number in range(170):
        wiki.write(f"wiki/concepts/{rng.choice(NAMES)} {number}.md", page(rng))
    return wiki


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"not a database" * 50,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * max(0, len(data) - 8192),
    ],
)
def test_a_damaged_cache_is_rebuilt_with_no_fuss(filled, home, damage):
    expected = answers(filled)
    for file in (home / "cache").rglob("*"):
        if file.is_file():
            file.write_bytes(damage(file.read_bytes()))
    assert answers(filled) == expected


def test_an_unusable_cache_folder_only_costs_time(filled, monkeypatch, tmp_path):
    expected = answers(filled)
    (tmp_path / "a file").touch()
    monkeypatch.setenv("WIKI_CACHE_DIR", str(tmp_path / "a file"))
    assert answers(filled) == expected


def test_readers_may_build_the_cache_at_once(filled, home):
    commands = [["lint"], ["search", "firing"]] * 2
    expected = [filled(*command, "--json").out for command in commands]
    shutil.rmtree(home / "cache")
    readers = [
        subprocess.Popen(
            [sys.executable, "-m", "wikiagent", *command, "--json"],
            cwd=filled.root,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        for command in commands
    ]
    assert [reader.communicate()[0] for reader in readers] == expected


@pytest.mark.skipif(sys.platform != "linux", reason="needs symbolic links, and Linux's odd files")
def test_odd_files_neither_hang_nor_leak(wiki, tmp_path):
    (tmp_path / "outside.md").write_text("classified")
    os.mkfifo(wiki.root / "wiki/pipe.md")
    (wiki.root / "wiki/loop").symlink_to(wiki.root)
    (wiki.root / "wiki/dangling.md").symlink_to("nowhere")
    (wiki.root / "wiki/leak.md").symlink_to(tmp_path / "outside.md")
    wiki.write(os.fsdecode(b"wiki/caf\xe9.md"), "x")
    wiki.write("wiki/binary.md", bytes(range(256)) * 8)
    assert wiki("search", "classified", "--json").json["results"] == []
    flagged = {f["path"] for f in wiki.json("lint", code=1)["findings"] if f["severity"] == "error"}
    assert flagged == {"wiki/leak.md", "wiki/caf?.md", "wiki/binary.md"}
    assert "leaves the vault" in wiki("show", "leak").err
    wiki.json("save", "Writing still works.", "--to", "Note")


def test_a_page_with_only_cr_line_ends_is_read_and_keeps_them(wiki):
    file = wiki.write("wiki/topics/Mac.md", b"---\rsummary: Old\r---\r# Mac\r\rSee [[Gone]].\r")
    found = wiki.json("lint", "--rule", "broken-link,missing-frontmatter", code=1)["findings"]
    assert [(finding["rule"], finding["line"]) for finding in found] == [("broken-link", 6)]
    wiki.json("save", "More.", "--to", "Mac")
    assert b"See [[Gone]].\r" in file.read_bytes() and b"More." in file.read_bytes()
    assert b"\n" not in file.read_bytes()


@pytest.mark.parametrize("seed", range(3))
def test_after_many_edits_at_once_links_lead_where_fresh_ones_do(wiki, monkeypatch, tmp_path, seed):
    rng = random.Random(seed)
    paths = [f"{folder}/{name}.md" for folder in FOLDERS for name in NAMES]
    for step in range(10):
        for path in rng.sample(paths, 12):
            if rng.random() < 0.5:
                wiki.write(path, page(rng))
            else:
                (wiki.root / path).unlink(missing_ok=True)
        cached = wiki.json("graph")
        with monkeypatch.context() as patch:
            patch.setenv("WIKI_CACHE_DIR", str(tmp_path / f"cache {step}"))
            assert cached == wiki.json("graph")


def test_a_warm_command_parses_no_file(wiki, monkeypatch):
    """It fails if the listing and the catalog stamp a file differently, which no answer shows."""
    for name in NAMES[2:]:
        wiki.write(f"wiki/concepts/{name}.md", f"# {name}\n")
    loaded, load = [], parse.load

    def counted(root, settings, path, known_sha):
        loaded.append(path)
        return load(root, settings, path, known_sha)

    def loaded_by_status():
        settle(wiki)
        loaded.clear()
        wiki.api.status()
        return list(loaded)

    monkeypatch.setattr(parse, "load", counted)
    assert "wiki/concepts/glaze.md" in loaded_by_status()
    assert loaded_by_status() == []
    wiki.write("wiki/concepts/glaze.md", "# glaze\n\nIt melts.\n")
    assert loaded_by_status() == ["wiki/concepts/glaze.md"]
    assert loaded_by_status() == []


def test_a_busy_cache_is_tried_again_and_at_last_refused():
    busy = [Again("busy"), Again("busy")]

    def attempt():
        if busy:
            raise busy.pop()
        return "done"

    assert retry(attempt) == "done"
    busy.append(Again("database is locked"))
    with pytest.raises(Refused, match="database is locked") as refusal:
        retry(attempt, code="locked", seconds=-1)
    assert refusal.value.code == "locked"
