"""Beyond the 22 cases: bad input, hand edits, resolutions over time, pages and access."""

import json
import shlex
from pathlib import Path

import pytest

from wikiagent import Refused, Wiki, WikiError


def answer(wiki, key, **question):
    found = wiki.api.current(key, **question)
    return found.state, found.value


def lines(*rows):
    return "\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows)


def findings(wiki, rule):
    return wiki.api.lint(rules=[rule]).findings


def edit(wiki, path, old, new):
    assert old in wiki.read(path)
    wiki.write(path, wiki.read(path).replace(old, new, 1))


@pytest.fixture
def runbook(wiki):
    Path("runbook.md").write_text("# Runbook\n\nBackups run at 02:00 every night.\n")
    return {"source": "runbook.md", "quote": "Backups run at 02:00"}


def test_bad_input_is_named_and_writes_nothing(wiki, runbook):
    held = wiki.api.claim("k", "v").id
    wiki.json("save", "Backups run at 02:00.", "--to", "My guess")
    before = wiki.files()
    attempts = {
        "'zzzzzzzz'": ["claim", "k", "w", "--supersedes", "zzzzzzzz"],
        "'yyyyyyyy'": ["claim", "j", "w", "--depends-on", "yyyyyyyy"],
        "'xxxxxxxx'": ["accept", "xxxxxxxx"],
        "'wwwwwwww'": ["retract", "wwwwwwww"],
        "'vvvvvvvv'": ["resolve", "k", "--keep", "vvvvvvvv", "--reason", "r"],
        "from 2026-03 until 2025": ["claim", "j", "w", "--from", "2026-03", "--until", "2025"],
        "with --from": ["claim", "j", "w", "--until", "2001"],
        "'03/04/2026'": ["claim", "j", "w", "--from", "03/04/2026"],
        "'2026-13'": ["current", "k", "--as-of", "2026-13"],
        "is empty": ["claim", "/", "w"],
        "2,000 characters": ["claim", "j", "w" * 2001],
        "control codes": ["claim", "j", "\x1b[31mred"],
        "credential": ["claim", "j", "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"],
        "not evidence": ["claim", "j", "w", "--source", "My guess", "--quote", "Backups run"],
        "no source or file 'gone.md'": ["claim", "j", "w", "--source", "gone.md"],
        "needs its source": ["claim", "j", "w", "--quote", "Backups run"],
        "no page 'Nobody'": ["claim", "j", "w", "--source", "runbook.md", "--about", "Nobody"],
        "not a proposal": ["reject", held],
        "or --all": ["accept"],
        "KEY and a VALUE": ["claim", "j"],
        "to itself": ["supersede", "My guess", "My guess"],
        "only to another claim": ["contradict", "My guess", held],
    }
    for words, arguments in attempts.items():
        assert words in wiki.json(*arguments, code=2)["error"]["message"]
    assert wiki.files() == before


def test_a_bad_batch_reports_every_line_and_writes_nothing(wiki):
    before = wiki.files()
    text = lines(
        {"key": "a", "value": "1"},
        '{"key": "b", ',
        "",
        {"key": "c"},
        {"key": "d", "value": "1", "form": "2020"},
        {"key": "e", "value": "1", "from": "2021", "until": "2020"},
        {"key": "a", "value": "2", "supersedes": "#9"},
        '"text"',
    )
    message = wiki.json("claim", "--batch", "-", stdin=text, code=2)["error"]["message"]
    assert [line.partition(":")[0] for line in message.split("\n")[1:]] == [
        f"Line {number}" for number in (2, 4, 5, 6, 7, 8)
    ]
    assert wiki.files() == before


@pytest.mark.parametrize(
    "saved",
    [
        '\ufeff{"key": "żółw", "value": 3.10, "from": 2020, "until": null}\r\n\r\n'.encode(),
        '[\n {"key": "żółw", "value": 3.10}\n]'.encode("utf-16"),
        '```json\r{"key": "żółw", "value": "3.10"}\r```'.encode(),
    ],
)
def test_a_batch_is_read_as_people_save_it(wiki, saved):
    Path("batch.jsonl").write_bytes(saved)
    assert wiki.json("claim", "--batch", "batch.jsonl")["claims"][0]["outcome"] == "added"
    assert answer(wiki, "Żółw") == ("current", "3.10")
    assert wiki.json("claim", "--batch", "batch.jsonl")["changed"] == []


def test_a_statement_with_no_source_is_filed_as_a_note(wiki):
    done = wiki.api.claim("app/database", "SQLite", reason="One user.")
    [note] = (path for path in done.changed if path.startswith("raw/note"))
    assert wiki.read(note).startswith("app/database is SQLite. Reason: One user.\n\nStated by ola")
    assert wiki.api.show(done.claim.sources[0]).summary.startswith("What ola stated on ")
    assert wiki.api.claim("app/database", "sqlite").outcome == "unchanged"
    assert (
        Wiki.open(wiki.root, actor="bo").claim("app/database", "SQLite").outcome == "corroborated"
    )
    assert wiki.json("lint", "--strict")["findings"] == []


def test_another_tools_summary_page_can_be_cited_through_its_raw_file(wiki):
    wiki.write("raw/minutes.md", "We chose Redis for the cache.\n")
    wiki.write("wiki/sources/Meeting.md", "---\ntype: source\n---\nRedis won. [[minutes]]\n")
    with pytest.raises(WikiError, match="is not in"):
        wiki.api.claim("cache", "Redis", source="Meeting", quote="Redis won.")
    done = wiki.api.claim("cache", "Redis", source="Meeting", quote="We chose Redis")
    assert (done.claim.state, done.claim.line) == ("current", 1)


def test_current_md_lists_the_newest_and_counts_the_rest(wiki, monkeypatch):
    monkeypatch.setattr("wikiagent.claims.generated_pages.LISTED", 2)
    for key in ("oldest", "middle", "newest"):
        wiki.api.claim(key, "yes")
    text = wiki.read("wiki/current.md")
    assert ["oldest" in text, "middle" in text, "And 1 more" in text] == [False, True, True]


def test_a_claim_stays_in_its_sources_scope(wiki):
    Path("budget.md").write_text("# SAP: the budget\n\nThe budget is 5 million.\n")
    wiki.api.ingest("budget.md", scope="wisla")
    Path("budget.md").unlink()
    wiki.api.save("A vendor.", to="SAP", type="entity")
    for name in ("budget.md", "SAP"):
        assert wiki.api.claim("budget", "5 million", source=name).claim.scope == "wisla"
    assert answer(wiki, "budget", scope="sever") == ("unknown", None)
    with pytest.raises(WikiError, match="belongs to wisla"):
        wiki.api.claim("budget", "5 million", source="SAP", scope="sever")
    assert "In wisla it stays 5 million" in wiki("claim", "budget", "none").out
    wiki.api.claim("budget", "some", proposed=True)
    assert "(a proposal waits)" in wiki.read("wiki/current.md")
    assert (
        wiki("current").out == "budget: none (1 proposal waits)\nIn wisla:\n  budget: 5 million\n"
    )


def test_an_undated_claim_holds_though_its_writers_clock_ran_ahead(wiki, monkeypatch):
    with monkeypatch.context() as clock:
        clock.setattr("wikiagent.claims.times.now", lambda: "2999-01-01T00:00:00.000Z")
        first = wiki.api.claim("k", "ahead")
    assert answer(wiki, "k") == ("current", "ahead")
    second = wiki.api.claim("k", "ours", supersedes=first.id)
    assert second.claim.recorded == "2999-01-01T00:00:00.001Z"
    assert answer(wiki, "k") == ("current", "ours")


def test_time_alone_changes_the_answer_and_the_pages_follow(wiki, monkeypatch):
    old = wiki.api.claim("plan", "monthly")
    wiki.api.claim("invoices", "12 a year", depends_on=old.id)
    wiki.api.claim("plan", "yearly", valid_from="2099", supersedes=old.id)
    assert wiki.api.status().reviews == 0
    monkeypatch.setattr("wikiagent.claims.times.now", lambda: "2099-01-02T00:00:00.000Z")
    assert answer(wiki, "plan") == ("current", "yearly")
    assert wiki.api.status().reviews == 1
    wiki.api.save("Anything.", to="Scratch")
    assert "monthly" not in wiki.read("wiki/current.md")
    assert "status: superseded" in wiki.read(old.path)


def test_resolving_a_past_overlap_keeps_what_was_not_disputed(wiki):
    wiki.api.claim("lead", "Eva", valid_from="2000")
    finn = wiki.api.claim("lead", "Finn", valid_from="2005", valid_until="2006")
    assert (finn.outcome, answer(wiki, "lead")) == ("conflict", ("current", "Eva"))
    wiki.api.resolve("lead", keep=finn.id, reason="Eva was on leave.")
    years = [answer(wiki, "lead", as_of=year)[1] for year in ("2004", "2005", "2006", None)]
    assert years == ["Eva", "Finn", "Eva", "Eva"]
    assert wiki.api.conflicts().conflicts == []


def test_a_resolution_outdates_neither_the_winners_evidence_nor_its_dependants(wiki, runbook):
    kept = wiki.api.claim("backup/time", "02:00", **runbook)
    wiki.api.claim("report/time", "03:00", depends_on=kept.id)
    wiki.api.claim("backup/time", "04:00")
    assert answer(wiki, "report/time")[0] == "review"
    done = wiki.api.resolve("backup/time", keep=kept.id, reason="Checked.")
    assert (done.claim.sources, done.claim.start) == (kept.claim.sources, kept.claim.start)
    assert answer(wiki, "report/time")[0] == "current"
    assert {hit.state for hit in wiki.api.search("every night").results} == {"current"}
    with pytest.raises(Refused, match="no open conflict"):
        wiki.api.resolve("backup/time", keep=done.id, reason="Again.")


def test_an_edited_value_reads_review_until_accepted_as_a_new_claim(wiki, runbook):
    first = wiki.api.claim("backup/time", "02:00", **runbook)
    edit(wiki, first.path, "status: current", "status: superseded")
    assert answer(wiki, "backup/time") == ("current", "02:00")
    edit(wiki, first.path, 'value: "02:00"', 'value: "03:00"')
    assert answer(wiki, "backup/time") == ("review", "03:00")
    assert [f.path for f in findings(wiki, "needs-review")] == [first.path]
    wiki.api.accept([first.id])
    [claim] = wiki.api.current("backup/time").claims
    assert (claim.state, claim.supersedes) == ("current", [first.id])
    assert claim.quote == "backup/time is 03:00."


@pytest.mark.parametrize("moved", ["key: other", "key: k\nscope: acme"])
def test_moving_a_successor_by_hand_does_not_revive_the_old_value(wiki, moved):
    new = wiki.api.claim("k", "new", supersedes=wiki.api.claim("k", "old").id)
    edit(wiki, new.path, "key: k", moved)
    assert answer(wiki, "k") == ("broken", None)
    wiki.api.save("Anything.", to="Scratch")
    assert "old" not in wiki.read("wiki/current.md").partition("<!--")[2]
    edit(wiki, new.path, moved, "key: k")
    assert (answer(wiki, "k"), wiki.api.status().reviews) == (("current", "new"), 0)


def test_ending_a_claim_by_hand_waits_for_review(wiki):
    claim = wiki.api.claim("k", "v", valid_from="2001")
    edit(wiki, claim.path, "by: ola", "by: ola\nvalid_until: 2002")
    assert [each.id for each in wiki.api.proposals().reviews] == [claim.id]
    wiki.api.accept([claim.id])
    assert (answer(wiki, "k"), wiki.api.status().reviews) == (("unknown", None), 0)


def test_an_edited_quote_is_a_lint_error(wiki, runbook):
    claim = wiki.api.claim("backup/time", "02:00", **runbook)
    edit(wiki, claim.path, "quote: Backups run at", "quote: Backups never run at")
    [finding] = findings(wiki, "bad-quote")
    assert (finding.severity, finding.path) == ("error", claim.path)
    assert "Backups run at 02:00 every night." in finding.message


@pytest.mark.parametrize(("verdict", "value"), [("accept", "Redis"), ("reject", "none")])
def test_a_hand_written_claim_is_a_proposal(wiki, verdict, value):
    wiki.api.claim("cache", "none")
    text = (
        "---\ntype: decision\nkey: Cache # mine\nvalue: Redis\nstatus: current\n---\nMy reasons.\n"
    )
    wiki.write("wiki/Use Redis.md", text)
    assert answer(wiki, "cache") == ("current", "none")
    wiki.api.save("Anything.", to="Scratch")
    assert wiki.read("wiki/Use Redis.md") == text
    [proposal] = wiki.api.proposals().proposals
    assert [older.value for older in proposal.replaces] == ["none"]
    wiki.json(verdict, proposal.claim.id)
    assert answer(wiki, "cache") == ("current", value)
    assert wiki.api.proposals().proposals == []
    assert all(own in wiki.read("wiki/Use Redis.md") for own in ("# mine", "My reasons."))


def test_a_copy_of_a_record_is_harmless_unless_it_differs(wiki):
    claim = wiki.api.claim("k", "one")
    copy = claim.path.replace(".md", " (conflicted copy).md")
    wiki.write(copy, wiki.read(claim.path))
    assert len(wiki.api.current("k").claims) == 1
    edit(wiki, copy, "value: one", "value: two")
    assert copy in wiki.api.current("k").problems[0]


def test_a_chain_of_proposals_is_accepted_in_bulk(wiki):
    rows = [{"key": "adr", "value": str(n), "proposed": True} for n in range(3)]
    rows[1]["supersedes"], rows[2]["supersedes"] = "#1", "#2"
    ids = [line.id for line in wiki.api.claim_batch(rows).claims]
    with pytest.raises(Refused, match="Accept that first"):
        wiki.api.accept(ids[1:])
    assert [r["outcome"] for r in wiki.json("accept", "--all")["rulings"]] == ["accepted"] * 3
    assert answer(wiki, "adr") == ("current", "2")


def test_rival_proposals_need_a_choice_and_a_stale_one_says_how_to_go_on(wiki):
    wiki.api.claim("version", "1.0")
    first, _ = (wiki.api.claim("version", v, proposed=True).id for v in ("1.1", "2.0"))
    rulings = wiki.json("accept", "--all", code=1)["rulings"]
    assert [r["outcome"] for r in rulings] == ["skipped", "skipped"]
    wiki.api.accept([first])
    assert "to replace 1.0. **Stale:**" in wiki.read("wiki/review.md")
    for line in wiki("proposals").out.split("\n"):
        if line.startswith("    wiki "):
            wiki.json(*shlex.split(line)[1:])
    wiki.json("accept", "--all")
    assert answer(wiki, "version") == ("current", "2.0")


def test_key_drift_is_shown_and_an_alias_reveals_the_conflict(wiki):
    others = ["app/cache", "crm/database", "app/database-2", "server1/port", "server2/port"]
    wiki.api.claim_batch({"key": key, "value": "SQLite"} for key in ("app/database", *others))
    assert "Did you mean app/database?" in wiki("current", "app/db").out
    assert wiki.api.claim("app/db", "PostgreSQL").similar == ["app/database"]
    [finding] = findings(wiki, "similar-key")
    alias = finding.message.rpartition("\n")[2]
    wiki.write("wiki.toml", f"{wiki.read('wiki.toml')}\n[claims.aliases]\n{alias}\n")
    assert answer(wiki, "app/db") == answer(wiki, "app/database") == ("conflict", None)
    assert findings(wiki, "similar-key") == []
    keep = wiki.api.conflicts().conflicts[0].claims[1].id
    wiki.api.resolve("app/db", keep=keep, reason="Newer.")
    assert answer(wiki, "app/database") == ("current", "PostgreSQL")


def test_whole_pages_supersede_and_contradict(wiki):
    for name in ("Old", "New", "Other"):
        wiki.api.save(f"{name} words.", to=name)
    wiki.write("wiki/Mine.md", "---\nstatus: loved # really\n---\nText.\n")
    assert wiki.json("contradict", "Old", "Other")["outcome"] == "added"
    (dispute,) = wiki.json("conflicts")["pages"]
    assert (dispute["page"], dispute["other"]) == ("wiki/topics/Old.md", "wiki/topics/Other.md")
    wiki.json("supersede", "Old", "New")
    wiki.json("supersede", "Mine", "Old")
    assert wiki.json("supersede", "Old", "New")["outcome"] == "unchanged"
    assert wiki.json("conflicts")["pages"] == []
    assert 'supersedes:\n  - "[[Old]]"' in wiki.read("wiki/topics/New.md")
    assert "status: loved # really" in wiki.read("wiki/Mine.md")
    assert "Superseded by wiki/topics/New.md" in wiki("show", "Mine").out
    with pytest.raises(WikiError, match="cycle"):
        wiki.api.supersede("New", "Mine")

    edit(wiki, "wiki/topics/New.md", "tags:", "superseded_by: [[Mine]]\ntags:")
    assert "cycle" in findings(wiki, "bad-relation")[0].message


def test_a_proposed_relation_waits_and_a_rejection_lasts(wiki):
    for name in "ABC":
        wiki.api.save(f"{name} words.", to=name)
    yes, no = (wiki.api.supersede("A", new, proposed=True).id for new in "BC")
    assert "superseded" not in wiki.read("wiki/topics/A.md")
    assert "[[B]] supersedes [[A]]" in wiki.read("wiki/review.md")
    wiki.api.reject([no])
    assert wiki.api.supersede("A", "C", proposed=True).outcome == "unchanged"
    assert [ruling.id for ruling in wiki.api.accept(None).rulings] == [yes]
    assert 'superseded_by:\n  - "[[B]]"' in wiki.read("wiki/topics/A.md")
    assert "Nothing waits" in wiki.read("wiki/review.md")


def test_a_claim_from_a_superseded_source_needs_review(wiki, runbook):
    wiki.api.claim("backup/time", "02:00", **runbook)
    wiki.write("wiki/New runbook.md", '---\nsupersedes: "[[Runbook]]"\n---\n')
    assert answer(wiki, "backup/time") == ("review", "02:00")
    assert wiki.api.status().reviews == 1
    edit(wiki, "wiki/New runbook.md", "supersedes", "status: Withdrawn\nsupersedes")
    assert answer(wiki, "backup/time") == ("current", "02:00")
    assert wiki.api.status().reviews == 0


def test_claims_of_two_keys_can_be_declared_to_contradict(wiki):
    a, b = wiki.api.claim("office/open", "always"), wiki.api.claim("office/closed", "Sundays")
    wiki.api.contradict(a.id, b.id)
    assert answer(wiki, "office/open")[0] == answer(wiki, "office/closed")[0] == "conflict"
    [conflict] = wiki.api.conflicts().conflicts
    keep = next(claim for claim in conflict.claims if claim.value == "Sundays")
    wiki.api.resolve(keep.key, keep=keep.id, reason="Saw the door.")
    assert answer(wiki, "office/closed") == ("current", "Sundays")
    assert answer(wiki, "office/open") == ("unknown", None)


def test_an_actor_who_may_only_propose_gets_proposals(wiki):
    old = wiki.api.claim("k", "one")
    matrix = '\n[access.ola]\nwrite = ["**"]\n[access.bot]\npropose = ["**"]\n'
    wiki.write("wiki.toml", wiki.read("wiki.toml") + matrix)
    bot = Wiki.open(wiki.root, actor="bot")
    proposal = bot.claim("k", "two", supersedes=old.id)
    assert (proposal.claim.state, answer(wiki, "k")) == ("proposed", ("current", "one"))
    for attempt in (lambda: bot.accept([proposal.id]), lambda: bot.retract(old.id)):
        with pytest.raises(Refused, match="bot may not"):
            attempt()
    wiki.api.accept([proposal.id])
    assert answer(wiki, "k") == ("current", "two")


def test_a_private_successor_is_left_out_and_revives_nothing(wiki):
    old = wiki.api.claim("salary", "modest")
    Path("offer.md").write_text("# Offer\n\nThe salary is princely.\n")
    wiki.api.ingest("offer.md", private=True)
    new = wiki.api.claim("salary", "princely", source="Offer", quote="princely", supersedes=old.id)
    assert answer(wiki, "salary") == ("current", "princely")
    assert "salary" not in wiki.read("wiki/current.md")
    assert "status: superseded" in wiki.read(old.path) and new.id not in wiki.read(old.path)


def test_a_dry_run_leaves_no_trace_in_later_answers(wiki):
    wiki.api.claim("k", "one")
    assert wiki.api.claim("k", "two", dry_run=True).outcome == "conflict"
    assert (wiki.api.status().conflicts, answer(wiki, "k")) == (0, ("current", "one"))


def test_an_interval_includes_its_start_and_excludes_its_end(wiki):
    wiki.api.claim("office", "Leeds", valid_from="2020-03-01", valid_until="2020-03-04")
    held, unknown = ("current", "Leeds"), ("unknown", None)
    assert answer(wiki, "office", as_of="2020-02-29T23:59:59.999Z") == unknown
    assert answer(wiki, "office", as_of="2020-03-01T00:00Z") == held
    assert answer(wiki, "office", as_of="2020-03-03T23:59:59.999Z") == held
    assert answer(wiki, "office", as_of="2020-03-04T00:00Z") == unknown


def test_pages_and_claims_agree_on_which_scopes_are_the_same(wiki):
    wiki.api.claim("office", "Leeds", scope="Straße/Nord")
    page = wiki.json("save", "One.", "--to", "Office", "--scope", "Straße/Nord")["path"]
    for scope, same in (("straße / NORD/", True), ("STRASSE/Nord", False)):
        assert (answer(wiki, "office", scope=scope)[1] == "Leeds") == same
        saved = wiki.json("save", "Two.", "--to", "Office", "--scope", scope, "--dry-run")
        assert (saved["path"] == page) == same
