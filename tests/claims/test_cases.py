"""The 22 cases that must hold, through the command line."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import yaml


def source(title, text):
    Path(f"{title}.md").write_text(f"# {title}\n\n{text}\n", encoding="utf-8")
    return f"{title}.md"


def cite(title, text):
    return "--source", source(title, text), "--quote", text


def holds(wiki, key, *options):
    result = wiki("current", key, "--json", *options)
    assert result.code == (0 if result.json["state"] == "current" else 1)
    return result.json["state"], result.json["value"]


def states(wiki, key):
    return [(claim["value"], claim["state"]) for claim in wiki.json("history", key)["claims"]]


def refusal(wiki, *arguments, code):
    before = wiki.files()
    error = wiki.json(*arguments, code=code)["error"]
    assert wiki.files() == before
    return error["message"]


def edit(wiki, path, old, new):
    assert old in wiki.read(path)
    wiki.write(path, wiki.read(path).replace(old, new, 1))


@pytest.fixture
def database(wiki):
    """PostgreSQL has replaced SQLite."""
    old = wiki.json("claim", "app/database", "SQLite", "--decision", *cite("First", USE))
    evidence = cite("Review", "Replace SQLite with PostgreSQL.")
    new = wiki.json("claim", "app/database", "PostgreSQL", "--supersedes", old["id"], *evidence)
    return old, new


@pytest.fixture
def backups(wiki):
    """Two sources give different times."""
    return [
        wiki.json("claim", "backup/time", time, *cite(title, f"The backup runs at {time}."))
        for title, time in (("Runbook", "02:00"), ("Incident", "04:00"))
    ]


USE = "We use SQLite for the application database."


def test_01_no_reader_shows_the_replaced_value_as_current(wiki, database):
    old, new = database
    assert new["outcome"] == "superseded"
    assert holds(wiki, "app/database") == ("current", "PostgreSQL")
    assert states(wiki, "app/database") == [("SQLite", "superseded"), ("PostgreSQL", "current")]

    asked = wiki.json("query", "Do we use SQLite?")
    assert (asked["claims"][0]["value"], asked["claims"][0]["state"]) == ("PostgreSQL", "current")
    hits = [hit for hit in wiki.json("search", "use SQLite")["results"] if USE in hit["text"]]
    assert hits and {hit["state"] for hit in hits} == {"superseded"}
    assert "PostgreSQL" in wiki("show", "First").out
    assert "SQLite" not in wiki.read("wiki/current.md")
    assert "status: superseded" in wiki.read(old["path"])
    assert f"[[{Path(new['path']).stem}]]" in wiki.read(old["path"])
    assert wiki.json("lint", "--strict", "--rule", "broken-link")["findings"] == []


def test_02_two_sources_conflict_with_no_hint(wiki, backups):
    assert [claim["outcome"] for claim in backups] == ["added", "conflict"]
    answer = wiki.json("current", "backup/time", code=1)
    assert (answer["state"], answer["value"]) == ("conflict", None)
    assert [(claim["value"], claim["sources"]) for claim in answer["claims"]] == [
        ("02:00", ["wiki/sources/Runbook.md"]),
        ("04:00", ["wiki/sources/Incident.md"]),
    ]
    assert "contradicts:" in wiki.read(backups[1]["path"])
    assert [c["key"] for c in wiki.json("query", "When is the backup?")["conflicts"]] == [
        "backup/time"
    ]
    assert wiki.json("status")["conflicts"] == 1
    assert "open-conflict" in wiki("lint").out


def test_03_a_proposal_waits_and_goes_stale(wiki):
    wiki.json("claim", "editor", "Vim")
    first, second = (wiki.json("claim", "editor", v, "--proposed") for v in ("Emacs", "Helix"))
    assert holds(wiki, "editor") == ("current", "Vim")
    wiki.json("accept", first["id"])
    assert holds(wiki, "editor") == ("current", "Emacs")
    assert 'ola accepted "Emacs"' in refusal(wiki, "accept", second["id"], code=3)
    wiki.json("reject", second["id"])
    assert states(wiki, "editor") == [
        ("Vim", "superseded"),
        ("Emacs", "current"),
        ("Helix", "rejected"),
    ]


def test_04_other_keys_and_scopes_both_stand(wiki):
    first = wiki.json("claim", "app/database", "SQLite")
    assert wiki.json("claim", "crm/database", "MySQL")["outcome"] == "added"
    assert wiki.json("claim", "app/database", "MySQL", "--scope", "acme")["outcome"] == "added"
    assert wiki.json("conflicts")["conflicts"] == []
    for slot in (["crm/database", "x"], ["app/database", "x", "--scope", "acme"]):
        assert first["id"] in refusal(wiki, "claim", *slot, "--supersedes", first["id"], code=2)


def test_05_the_nearest_scope_answers(wiki):
    wiki.json("claim", "log/level", "info")
    wiki.json("claim", "log/level", "warn", "--scope", "acme/prod")
    below = wiki.json("current", "log/level", "--scope", "acme/prod/eu")
    assert (below["value"], below["scope"]) == ("warn", "acme/prod")
    assert holds(wiki, "log/level", "--scope", "acme/production") == ("current", "info")
    scoped = wiki.json("current", "log/level")["scoped"]
    assert [(each["scope"], each["value"]) for each in scoped] == [("acme/prod", "warn")]
    wiki.json("claim", "log/level", "error", "--scope", "acme/prod")
    assert holds(wiki, "log/level", "--scope", "acme/prod/eu") == ("conflict", None)
    assert holds(wiki, "log/level") == ("current", "info")


def test_06_a_successor_starts_in_2099(wiki):
    old = wiki.json("claim", "plan", "monthly")
    wiki.json("claim", "plan", "yearly", "--from", "2099", "--supersedes", old["id"])
    assert holds(wiki, "plan") == ("current", "monthly")
    assert states(wiki, "plan") == [("monthly", "current"), ("yearly", "scheduled")]
    assert holds(wiki, "plan", "--as-of", "2099-01-01") == ("current", "yearly")
    assert "Scheduled: yearly" in wiki("current", "plan").out


def test_07_a_fact_about_february_arrives_in_september(wiki, monkeypatch):
    with monkeypatch.context() as clock:
        clock.setattr("wikiagent.claims.times.now", lambda: "2025-03-05T10:00:00.000Z")
        wiki.json("claim", "lead", "Eva")
        clock.setattr("wikiagent.claims.times.now", lambda: "2025-09-10T10:00:00.000Z")
        wiki.json("claim", "lead", "Finn", "--from", "2025-02", "--until", "2025-02")
    assert holds(wiki, "lead") == ("current", "Eva")
    assert holds(wiki, "lead", "--as-of", "2025-02") == ("current", "Finn")
    assert holds(wiki, "lead", "--as-of", "2025-02", "--known-at", "2025-08") == ("unknown", None)
    assert holds(wiki, "lead", "--as-of", "2025-02", "--known-at", "2025-09") == ("current", "Finn")
    assert holds(wiki, "lead", "--known-at", "2025-08") == ("current", "Eva")


def test_08_an_expired_claim_leaves_the_key_unknown(wiki):
    old = wiki.json("claim", "office", "Oslo", "--from", "2019")
    dates = ("--from", "2020", "--until", "2021")
    wiki.json("claim", "office", "Bergen", *dates, "--supersedes", old["id"])
    assert holds(wiki, "office") == ("unknown", None)
    assert "Last value: Bergen" in wiki("current", "office").out
    assert states(wiki, "office") == [("Oslo", "superseded"), ("Bergen", "expired")]


@pytest.mark.parametrize(
    ("choice", "expected"), [("--restore", ("current", "A")), ("--unknown", ("unknown", None))]
)
def test_09_retracting_needs_a_choice(wiki, choice, expected):
    def chain(key, values):
        ids = [wiki.json("claim", key, values[0])["id"]]
        for value in values[1:]:
            ids.append(wiki.json("claim", key, value, "--supersedes", ids[-1])["id"])
        return ids

    b = chain("two", "AB")[1]
    assert "--restore" in refusal(wiki, "retract", b, code=2)
    wiki.json("retract", b, choice)
    assert holds(wiki, "two") == expected
    wiki.json("retract", chain("three", "ABC")[1], choice)
    assert states(wiki, "three") == [("A", "superseded"), ("B", "retracted"), ("C", "current")]


def test_10_a_long_history_has_the_right_head(wiki):
    # By default just past Python's recursion limit. WIKI_TEST_STEPS=10000 gives the full length.
    steps = [
        {"key": "flip", "value": "AB"[n % 2], "supersedes": [f"#{n}"] if n else []}
        for n in range(int(os.environ.get("WIKI_TEST_STEPS", 1_100)))
    ]
    done = wiki.json("claim", "--batch", "-", stdin="\n".join(map(json.dumps, steps)))
    answer = wiki.json("current", "flip")
    assert (answer["value"], [c["id"] for c in answer["claims"]]) == (
        "B",
        [done["claims"][-1]["id"]],
    )


def test_11_the_same_value_again(wiki):
    wiki.json("claim", "port", "Port 80", *cite("One", "It listens on port 80."))
    before = wiki.files()
    again = wiki.json("claim", "port", "port  80", *cite("One", "It listens on port 80."))
    assert again["outcome"] == "unchanged"
    assert wiki.files() == before
    other = wiki.json("claim", "port", "PORT 80", *cite("Two", "Port 80 is open."))
    assert other["outcome"] == "corroborated"
    assert len(wiki.json("current", "port")["claims"]) == 2


def test_12_the_old_source_ingested_again_revives_nothing(wiki, database):
    wiki.json("ingest", "First.md")
    again = wiki.json("claim", "app/database", "SQLite", *cite("First", USE))
    assert (again["outcome"], again["id"]) == ("unchanged", database[0]["id"])
    newer = source("First", USE + "\n\nA typo was mended.")
    again = wiki.json("claim", "app/database", "SQLite", "--source", newer, "--quote", USE)
    assert again["outcome"] == "unchanged"
    assert holds(wiki, "app/database") == ("current", "PostgreSQL")
    assert wiki.json("conflicts")["conflicts"] == []


def test_13_two_writers_hold_one_token(wiki):
    old = wiki.json("claim", "owner", "Ada")["id"]
    token = wiki.json("claim", "owner", "Bo", "--supersedes", old, "--dry-run")["token"]
    assert token == wiki.json("current", "owner")["token"]

    def write(name):
        return wiki.process("claim", "owner", name, "--supersedes", old, "--expect", token)

    with ThreadPoolExecutor() as pool:
        won, lost = sorted(pool.map(write, ["Bo", "Cy"]), key=lambda result: result.code)
    assert (won.code, lost.code) == (0, 3)
    assert f'ola recorded "{holds(wiki, "owner")[1]}"' in lost.err
    assert "would stay live" in refusal(wiki, "claim", "owner", "Di", "--supersedes", old, code=3)


def merge(wiki, ours, theirs):
    """A plain `git merge` with no driver. Conflict markers stay in the files."""

    def git(*arguments, check=True):
        subprocess.run(["git", *arguments], cwd=wiki.root, check=check, capture_output=True)

    def commit():
        git("add", "-A")
        git("commit", "-m", "Work")

    git("init")
    commit()
    git("checkout", "-b", "theirs")
    wiki.json(*theirs)
    commit()
    git("checkout", "main")
    wiki.json(*ours)
    commit()
    git("merge", "theirs", check=False)


@pytest.mark.parametrize(
    ("other", "expected"), [("Valkey", ("conflict", None)), ("Redis", ("current", "Redis"))]
)
def test_14_two_successors_meet_in_a_git_merge(wiki, other, expected):
    old = wiki.json("claim", "cache", "none")
    merge(wiki, *(("claim", "cache", v, "--supersedes", old["id"]) for v in ("Redis", other)))
    assert "<<<<<<<" in wiki.read(old["path"])
    assert holds(wiki, "cache") == expected
    assert len(states(wiki, "cache")) == 3

    wiki.json("claim", "another/key", "1")
    mirrors = yaml.safe_load(wiki.read(old["path"]).split("---")[1])
    assert (mirrors["status"], len(mirrors["superseded_by"])) == ("superseded", 2)


def test_15_opposite_resolutions_meet_in_a_git_merge(wiki, backups):
    merge(
        wiki, *(("resolve", "backup/time", "--keep", b["id"], "--reason", "Sure") for b in backups)
    )
    answer = wiki.json("current", "backup/time", code=1)
    assert answer["state"] == "conflict"
    sides = {claim["value"]: claim for claim in answer["claims"]}
    assert sides["02:00"]["sources"] == ["wiki/sources/Runbook.md"]
    assert sides["04:00"]["sources"] == ["wiki/sources/Incident.md"]
    wiki.json("resolve", "backup/time", "--keep", sides["04:00"]["id"], "--reason", "Agreed")
    assert holds(wiki, "backup/time") == ("current", "04:00")


@pytest.mark.parametrize(
    "damage", ["cycle", "self-link", "deleted", "bad YAML", "emptied", "binary", "no key", "date"]
)
def test_16_one_broken_slot_leaves_the_others_answering(wiki, database, damage):
    old, new = database
    wiki.json("claim", "app/cache", "Redis")
    if damage in ("cycle", "self-link"):
        target = Path((new if damage == "cycle" else old)["path"]).stem
        edit(wiki, old["path"], "by: ola", f'by: ola\nsupersedes: "[[{target}]]"')
    elif damage == "deleted":
        (wiki.root / old["path"]).unlink()
    elif damage in ("emptied", "binary"):
        wiki.write(new["path"], b"" if damage == "emptied" else bytes(range(256)))
    else:
        edits = {"bad YAML": ("value: ", "value: [: "), "no key": ("key: ", "kye: ")}
        edit(wiki, new["path"], *edits.get(damage, ("by: ola", "valid_from: soon")))

    answer = wiki.json("current", "app/database", code=1)
    assert (answer["state"], answer["value"], answer["claims"]) == ("broken", None, [])
    assert old["id"] in answer["problems"][0] or new["id"] in answer["problems"][0]
    assert "is broken" in refusal(wiki, "claim", "app/database", "MySQL", code=2)
    assert "bad-relation" in {f["rule"] for f in wiki.json("lint", code=1)["findings"]}
    assert holds(wiki, "app/cache") == ("current", "Redis")
    wiki.json("claim", "app/queue", "NATS")
    assert "Broken records" in wiki.read("wiki/review.md")
    assert "app/database" not in wiki.read("wiki/current.md")


def test_17_values_come_back_as_typed(wiki):
    values = ["14:00", "3.10", "no", "010", "a: b", "[[x]]", "\\[[x]]", "null", "~", "-5", "1e3"]
    values += [
        "2026-03-04",
        "#tag",
        "<% tp %>",
        "zażółć 数据库 🙂",
        "two\nlines",
        '"q"',
        "[a](b.md)",
    ]
    for number, value in enumerate(values):
        wiki.json("claim", f"value/{number}", value)
    assert [wiki.json("current", f"value/{n}")["value"] for n in range(len(values))] == values
    assert [f for f in wiki.json("lint")["findings"] if f["severity"] == "error"] == []
    assert not any(edge["to"] in ("x.md", "b.md") for edge in wiki.json("graph")["edges"])


@pytest.mark.parametrize("links_updated", [True, False])
def test_18_renaming_and_reformatting_change_nothing(wiki, database, links_updated):
    old, new = database
    token = wiki.json("current", "app/database")["token"]
    (wiki.root / old["path"]).rename(wiki.root / "wiki" / "Our first database.md")
    if links_updated:
        edit(wiki, new["path"], Path(old["path"]).stem, "Our first database")
    _, front, body = wiki.read(new["path"]).split("---\n", 2)
    properties = yaml.safe_load(front) | {"tags": ["mine"], "mood": "good"}
    text = f"---\n{yaml.safe_dump(properties, default_flow_style=None)}---\n{body}\nMy own words.\n"
    wiki.write(new["path"], "\ufeff" + text.replace("\n", "\r\n"))
    answer = wiki.json("current", "app/database")
    assert (answer["value"], answer["token"]) == ("PostgreSQL", token)
    assert states(wiki, "app/database") == [("SQLite", "superseded"), ("PostgreSQL", "current")]


def test_19_a_quote_must_be_in_its_source(wiki):
    file = source("Policy", "Other words.\n\nLogs of the café are kept\nfor 30   days.")
    claim = ("claim", "retention", "30 days", "--source", file, "--quote")
    message = refusal(wiki, *claim, "Logs of the café are kept for 90 days.", code=2)
    assert 'at line 5, is: "Logs of the café are kept for 30 days."' in message
    refusal(wiki, *claim, "logs of the café", code=2)
    done = wiki.json(*claim, "Logs of the\ncafe\u0301 are kept for 30 days.")
    assert (done["outcome"], done["claim"]["line"]) == ("added", 5)


def test_20_a_new_version_drops_the_quoted_words(wiki):
    words = "Logs are kept for 30 days."
    wiki.json("claim", "retention", "30 days", *cite("Policy", words))
    wiki.json("ingest", source("Policy", f"A new preface.\n\n{words}"))
    assert holds(wiki, "retention") == ("current", "30 days")
    wiki.json("ingest", source("Policy", "Logs stay a month."))
    assert holds(wiki, "retention") == ("review", "30 days")
    assert "drops the quoted words" in wiki.read("wiki/review.md")
    assert wiki.json("status")["reviews"] == 1
    wiki.json("claim", "retention", "30 days", "--source", "Policy", "--quote", "stay a month")
    assert holds(wiki, "retention") == ("current", "30 days")


def test_21_a_replaced_premise_reaches_its_dependants(wiki):
    premise = wiki.json("claim", "app/database", "SQLite", *cite("First", USE))
    tool = wiki.json("claim", "backup/tool", "litestream", "--depends-on", premise["id"])
    wiki.json("claim", "backup/bucket", "s3://b", "--depends-on", tool["id"])
    wiki.write("wiki/By claim.md", f"Intro.\n\nSee [[{Path(premise['path']).stem}]].\n")
    wiki.write("wiki/By quote.md", f"> {USE}\n\nFrom [[First]].\n")
    wiki.write("wiki/By value.md", "Data lives in SQLite ([[First]]).\n")
    wiki.write("wiki/History.md", "We left SQLite for PostgreSQL ([[First]]).\n")
    wiki.write("wiki/Unrelated.md", "The meeting was short ([[First]]).\n")

    done = wiki.json("claim", "app/database", "PostgreSQL", "--supersedes", premise["id"])
    assert [claim["key"] for claim in done["dependants"]] == ["backup/tool", "backup/bucket"]
    assert holds(wiki, "backup/tool") == ("review", "litestream")
    assert holds(wiki, "backup/bucket") == ("review", "s3://b")
    found = [f for f in wiki.json("lint")["findings"] if f["rule"] == "cites-superseded"]
    assert all("SQLite" in f["message"] and "PostgreSQL" in f["message"] for f in found)
    assert [(f["path"], f["line"]) for f in found if f["path"] != tool["path"]] == [
        ("wiki/By claim.md", 3),
        ("wiki/By quote.md", 1),
        ("wiki/By value.md", 1),
    ]

    wiki.json("accept", tool["id"])
    assert wiki.json("current", "backup/tool")["claims"][0]["depends_on"] == [done["id"]]
    assert holds(wiki, "backup/bucket") == ("current", "s3://b")


def test_22_neither_the_cache_nor_the_order_of_files_matters(wiki, database, backups, home):
    def answers():
        return [wiki("current").out, wiki("conflicts").out, wiki("history", "app/database").out]

    before = answers()
    shutil.rmtree(home / "cache")
    assert answers() == before
    for number, file in enumerate(sorted((wiki.root / "wiki/claims").iterdir(), reverse=True)):
        file.rename(file.with_name(f"{number}.md"))
    assert answers() == before
