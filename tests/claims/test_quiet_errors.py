"""Ways in which a replaced or disputed value could pass for current, and what a reader is told."""

from pathlib import Path

import pytest


def answer(wiki, key, **question):
    found = wiki.api.current(key, **question)
    return found.state, found.value


def edit(wiki, path, old, new):
    assert old in wiki.read(path)
    wiki.write(path, wiki.read(path).replace(old, new, 1))


def messages(wiki, rule):
    return [(f.path, f.message) for f in wiki.api.lint(rules=[rule]).findings]


@pytest.mark.parametrize("replaces", [True, False])
@pytest.mark.parametrize(
    ("old", "new"),
    [("key: db", "key: [db"), ("key: db", "key: db: x"), ("scope: acme", 'scope: "acme')],
)
def test_a_slip_in_the_key_or_scope_breaks_the_slot_it_was_in(wiki, old, new, replaces):
    first = wiki.api.claim("db", "SQLite", scope="acme")
    second = wiki.api.claim("db", "MySQL", scope="acme", supersedes=[first.id] * replaces)
    edit(wiki, second.path, old, new)
    assert answer(wiki, "db", scope="acme") == ("broken", None)


@pytest.mark.parametrize(
    ("added", "value"), [("proposed: true", "MySQL"), ("valid_from: 2099-01-01", "SQLite")]
)
def test_editing_a_successor_does_not_quietly_bring_the_old_value_back(wiki, added, value):
    first = wiki.api.claim("db", "SQLite")
    second = wiki.api.claim("db", "MySQL", supersedes=[first.id])
    edit(wiki, second.path, "tags:", f"{added}\ntags:")
    assert answer(wiki, "db") == ("review", value)
    wiki.api.accept(second.id)
    assert answer(wiki, "db") == ("current", value)


def test_moving_one_side_to_another_key_picks_no_winner_until_it_is_accepted(wiki):
    wiki.api.claim("backup", "02:00")
    other = wiki.api.claim("backup", "04:00")
    edit(wiki, other.path, "key: backup", "key: restore")
    assert answer(wiki, "backup")[0] == answer(wiki, "restore")[0] == "conflict"
    assert len(wiki.api.conflicts().conflicts) == 1
    wiki.api.accept(other.id)
    assert answer(wiki, "backup") == ("current", "02:00")
    assert answer(wiki, "restore") == ("current", "04:00")
    assert "Open conflicts" not in wiki.read("wiki/current.md")


def test_confirming_one_side_does_not_settle_a_dispute_between_two_keys(wiki):
    premise = wiki.api.claim("budget", "10")
    a = wiki.api.claim("hosting", "own racks", depends_on=[premise.id])
    wiki.api.contradict(a.id, wiki.api.claim("policy", "cloud only").id)
    wiki.api.claim("budget", "20", supersedes=[premise.id])
    wiki.api.accept(wiki.api.current("hosting").claims[0].id)
    assert answer(wiki, "hosting")[0] == answer(wiki, "policy")[0] == "conflict"
    wiki.api.resolve("hosting", keep=wiki.api.current("hosting").claims[0].id, reason="Agreed.")
    assert answer(wiki, "hosting") == ("current", "own racks")


def test_a_page_that_only_lists_its_source_is_outdated_where_it_retells_it(wiki):
    Path("adr.md").write_text("# First decision\n\nWe use SQLite for the application database.\n")
    quote = "We use SQLite for the application database."
    old = wiki.api.claim("app/database", "SQLite", source="adr.md", quote=quote)
    head = '---\nsources:\n  - "[[First decision]]"\n---\n'
    body = (
        "The app keeps invoices in SQLite.\n\nSQLite is small.\n\nThe app left SQLite for MySQL.\n"
    )
    wiki.write("wiki/topics/Storage.md", head + body)
    wiki.write("wiki/entities/SQLite.md", head + "SQLite is an embedded database.\n")
    wiki.api.claim("app/database", "MySQL", supersedes=[old.id])
    found = wiki.api.lint(rules=["cites-superseded"]).findings
    assert [(f.path, f.line) for f in found] == [("wiki/topics/Storage.md", 5)]
    told = wiki.json("query", "Where are invoices kept?")
    assert told["answer"].startswith("app/database is MySQL")


def test_a_question_finds_a_replaced_value_of_two_letters(wiki):
    old = wiki.api.claim("language", "Go")
    wiki.api.claim("language", "Rust", supersedes=[old.id])
    assert wiki.json("query", "Do we write Go?")["answer"].startswith("language is Rust")


def test_many_scopes_do_not_crowd_a_dispute_out_of_an_answer(wiki):
    rows = [{"key": "cache/size", "value": f"{n} GB", "scope": f"c{n}"} for n in range(8)]
    wiki.api.claim_batch([*rows, {"key": "cache/size", "value": "1 TB", "scope": "c7"}])
    assert [c["scope"] for c in wiki.json("query", "cache size")["conflicts"]] == ["c7"]


@pytest.mark.parametrize(("a", "b"), [("объём", "объем"), ("żłobek/opłata", "zlobek/oplata")])
def test_keys_that_differ_by_accents_are_similar(wiki, a, b):
    wiki.api.claim(a, "1")
    assert wiki.api.claim(b, "2").similar == [a]
    assert len(messages(wiki, "similar-key")) == 1


def test_a_year_or_month_is_shown_as_it_was_given(wiki):
    first = wiki.api.claim("office", "Oslo", valid_from="2009")
    second = wiki.api.claim("office", "Bergen", valid_from="2014-8", supersedes=[first.id])
    wiki.api.claim("rent", "9", valid_from="2014-08-01")
    shown = wiki("current", "office").out
    assert "since 2014-08\n" in shown
    assert "2009 to 2014-08)" in shown
    assert "since 2014-08-01\n" in wiki("current", "rent").out
    assert "since 2014-08," in wiki.read("wiki/current.md")
    assert wiki.api.current("office").claims[0].start == "2014-08-01T00:00:00.000Z"
    assert "2014-08-01" not in wiki.read(second.path)


def test_a_successor_that_is_already_over_says_that_nothing_holds(wiki):
    held = wiki.api.claim("rate", "5").id
    told = wiki("claim", "rate", "6", "--from", "2020", "--until", "2021", "--supersedes", held)
    assert "No value is in force now" in told.out


def test_retracting_a_restated_claim_names_what_still_holds(wiki):
    kept = wiki.api.claim("k", "a").id
    wiki.api.claim("k", "b")
    restated = wiki.api.resolve("k", keep=kept, reason="Checked.").id
    assert restated in wiki.api.retract(kept).rulings[0].note


def test_accepting_two_rival_proposals_at_once_is_refused_as_such(wiki):
    ids = [wiki.api.claim("k", value, proposed=True).id for value in "ab"]
    assert "Accept one of them" in wiki.json("accept", *ids, code=3)["error"]["message"]
    assert answer(wiki, "k") == ("unknown", None)


def test_an_open_conflict_names_every_way_out(wiki):
    wiki.api.claim("k", "a")
    stale = wiki.api.claim("k", "c", proposed=True).id
    wiki.api.claim("k", "b")
    settling = wiki.api.claim("k", "d", proposed=True).id
    wiki.write("wiki/topics/A.md", '---\ncontradicts: "[[B]]"\n---\nYes.\n')
    wiki.write("wiki/topics/B.md", "No.\n")
    (_, claims), (_, pages) = messages(wiki, "open-conflict")
    assert f"wiki accept {settling}" in claims
    assert stale not in claims
    assert "remove `contradicts`" in pages


def test_a_page_that_is_no_evidence_names_its_sources(wiki):
    Path("runbook.md").write_text("# Runbook\n\nBackups run at 02:00.\n")
    wiki.json("ingest", "runbook.md")
    wiki.write("wiki/topics/Nightly.md", "At 02:00, says [[Runbook]].\n")
    refused = wiki.json("claim", "k", "v", "--source", "Nightly", code=2)
    assert "(wiki/sources/Runbook.md)" in refused["error"]["message"]


def test_a_source_is_looked_for_in_the_scope_of_the_claim(wiki):
    pages = {}
    for client in ("wisla", "sever"):
        Path(client).mkdir()
        Path(client, "sap.md").write_text(f"# SAP\n\nThe rollout for {client} starts in May.\n")
        added = wiki.json("ingest", f"{client}/sap.md", "--scope", client)
        pages[client] = added["sources"][0]["page"]
    for client, page in pages.items():
        for name in ("SAP", "sap.md"):
            made = wiki.api.claim(name, "May", scope=f"{client}/erp", source=name, about=["SAP"])
            assert made.claim.sources == [page]


def test_the_reason_for_a_contradiction_is_shown_while_it_lasts(wiki):
    pages = [wiki.json("save", "Some text.", "--to", name)["changed"] for name in ("Aa", "Bb")]
    a, b = (
        next(p for p in made if p.endswith(f"{n}.md"))
        for made, n in zip(pages, ("Aa", "Bb"), strict=True)
    )
    before = {path: wiki.read(path) for path in (a, b)}
    wiki.api.contradict(a, b, reason="The error rate differs")
    assert wiki.json("conflicts")["pages"] == [
        {"page": a, "other": b, "reason": "The error rate differs"}
    ]
    for shown in (wiki("conflicts").out, wiki("lint").out, wiki.read("wiki/review.md")):
        assert "The error rate differs" in " ".join(shown.split())
    assert not messages(wiki, "orphan")
    for path, text in before.items():
        wiki.write(path, text)
    assert not wiki.api.conflicts().pages
    assert not wiki.api.proposals().relations
