import json

import pytest

QUOTE = "replace SQLite with PostgreSQL"
PAGE = "wiki/entities/PostgreSQL.md"


def page(name="PostgreSQL", text="It was chosen for billing.", quote=QUOTE, section=(), **more):
    statements = [{"text": text, "quote": quote}]
    sections = [{"heading": "Use", "statements": statements, **dict(section)}]
    return {"name": name, "type": "entity", "summary": "A database.", "sections": sections} | more


def faults(reply):
    return {fault["at"]: fault["code"] for fault in reply["error"]["faults"]}


def test_a_plan_makes_cited_pages_and_claims_once(wiki, review, apply, errors):
    plan = review | {
        "summary": "Billing moves to PostgreSQL.",
        "overview": "Chooses [[PostgreSQL]].",
        "pages": [page(aliases=["Postgres"]), page("SQLite", "Replaced by [[Postgres]].")],
        "claims": [
            {"key": "billing/db", "value": "PostgreSQL", "quote": QUOTE, "about": "Postgres"}
        ],
    }
    assert apply(plan)["created"] == [PAGE, "wiki/entities/SQLite.md"]
    line = wiki.read("wiki/entities/SQLite.md")
    assert "- Replaced by [[PostgreSQL|Postgres]]. ([[Architecture review#^" in line
    assert "-4|Architecture review]], line 4)" in line
    source = wiki.read(review["source"])
    assert "summary: Billing moves to PostgreSQL." in source and "- [[SQLite]]" in source
    assert source.index("Chooses [[PostgreSQL]].") < source.index("Key passages")
    assert wiki.json("current", "billing/db")["value"] == "PostgreSQL"
    assert errors() == []
    assert apply(plan)["changed"] == apply(plan | {"redo": True})["changed"] == []


def test_all_faults_come_back_together_and_nothing_is_written(wiki, review, apply):
    before = wiki.files()
    pages = [
        page(quote="replace SQLite with MySQL"),
        page("../../outside"),
        page("Billing", "See [[Nowhere]].", type="decision"),
        page("index"),
        page("Short", quote="the"),
    ]
    claims = [{"key": "a/b", "value": "c", "quote": QUOTE, "supersedes": ["zzzzzzzz"]}]
    reply = apply(review | {"pages": pages, "claims": claims}, code=2)
    assert faults(reply) == {
        "pages[0].sections[0].statements[0].quote": "bad-quote",
        "pages[1].name": "bad-name",
        "pages[2].type": "bad-type",
        "pages[2].sections[0].statements[0].text": "broken-link",
        "pages[3].name": "bad-name",
        "pages[4].sections[0].statements[0].quote": "bad-quote",
        "claims[0]": "unknown-id",
    }
    assert "at line 4" in reply["error"]["message"]
    assert wiki.files() == before


@pytest.mark.parametrize("text", ["", "{", "[]", '{"source": 1, "path": "x"}', "[" * 100_000])
def test_a_malformed_plan_is_named_as_such(wiki, text):
    assert wiki.json("apply", "-", stdin=text, code=2)["error"]["faults"]


@pytest.mark.parametrize("name", ["postgresql", "Postgre SQL", "Postgres", "PostgerSQL", "PG"])
def test_a_near_miss_goes_to_the_page_that_exists(wiki, review, apply, name):
    wiki.write(PAGE, "---\ntype: entity\nsummary: Mine.\naliases: [PG]\n---\nMy words.\n")
    done = apply(review | {"pages": [page(name)]})
    assert (done["created"], done["updated"]) == ([], [PAGE])
    assert "summary: Mine." in wiki.read(PAGE)


@pytest.mark.parametrize(
    "old, new",
    [("Metadata 1.1", "Metadata 1.2"), ("Jan Kowalski", "Jan Kowalska"), ("C", "C++"),
     ("Encryption", "Decryption"), ("Daniel", "Daniela")],
)  # fmt: skip
def test_different_things_with_close_names_stay_apart(review, apply, old, new):
    assert len(apply(review | {"pages": [page(old), page(new)]})["created"]) == 2


def test_a_section_is_replaced_only_as_briefed_and_a_persons_text_stays(wiki, review, apply):
    apply(review | {"pages": [page(text="First."), page(text="Second.")]})
    wiki.write(PAGE, wiki.read(PAGE).replace("Second.", "Second, says Ola.") + "My own line.\n")
    brief = wiki.json("ingest", review["source"], "--brief")["brief"]["text"]
    hash = brief.partition("## Use (hash ")[2][:8]
    plan = review | {"pages": [page(text="Third.", section={"replaces": hash})]}
    briefed = wiki.read(PAGE)

    wiki.write(PAGE, briefed + "A later line.\n")
    assert faults(apply(plan, code=3)) == {"pages[0].sections[0].replaces": "stale"}

    wiki.write(PAGE, briefed)
    apply(plan)
    text = wiki.read(PAGE)
    assert "First." not in text
    assert all(kept in text for kept in ("Second, says Ola.", "My own line.", "Third."))


def test_redo_replaces_what_the_source_gave_before(wiki, review, apply, errors):
    apply(review | {"pages": [page(text="Old."), page("SQLite")]})
    start = wiki.json("ingest", review["source"], "--brief")["brief"]["plan"]
    apply(start | {"pages": [page(text="New.")]})
    assert "Old." not in wiki.read(PAGE) and "New." in wiki.read(PAGE)
    assert "wiki/entities/SQLite.md" not in wiki.files()
    assert errors() == []


def test_a_planners_text_stays_text(wiki, review, apply, errors):
    text = "<script>x</script> [a](http://e) `$= dv.x` ![[Architecture review]] #t <% x %>"
    text += "\n## [2026] ingest `ok`"
    apply(review | {"pages": [page(text=text, summary="[[Nowhere]]\nprivate: true")]})
    written = wiki.read(PAGE)
    assert r"\<script>" in written and r"\[a\]" in written and "`ok`" in written
    assert not any(live in written for live in ("`$=", "![[", " #t", "<%", "\n## [", "\nprivate"))
    assert errors() == []


def test_a_source_can_only_propose_to_replace_a_decision(wiki, review, apply):
    old = wiki.json("claim", "billing/db", "SQLite", "--decision")["id"]
    claim = {"key": "billing/db", "value": "PostgreSQL", "quote": QUOTE, "supersedes": [old]}
    assert (
        f"billing/db = SQLite (id {old}, current)"
        in wiki("ingest", review["source"], "--brief").out
    )
    assert apply(review | {"claims": [claim]})["claims"][0]["state"] == "proposed"
    assert wiki.json("current", "billing/db")["value"] == "SQLite"


def test_agreeing_with_a_waiting_proposal_opens_no_conflict(wiki, review, apply, file):
    old = wiki.json("claim", "billing/db", "SQLite")["id"]
    claim = {"key": "billing/db", "value": "PostgreSQL", "quote": QUOTE}
    [first] = apply(review | {"claims": [claim | {"supersedes": [old]}]})["claims"]
    brief = wiki.json("ingest", file("b.md", f"Yes, we {QUOTE}."), "--brief")["brief"]
    assert f"(id {first['id']}, proposed, to replace {old})" in brief["text"]
    plan = brief["plan"] | {"claims": [claim]}
    assert apply(plan)["claims"] == [first | {"outcome": "unchanged"}]
    wiki.json("accept", "--all")
    assert wiki.json("current", "billing/db")["value"] == "PostgreSQL"


def test_a_plan_for_an_earlier_version_is_refused(wiki, review, apply, file):
    wiki.json("ingest", file("review.md", "# Architecture review\n\nAll of it has changed.\n"))
    assert faults(apply(review, code=3)) == {"version": "stale"}


def test_a_brief_keeps_to_its_size_and_its_parts_hold_every_line(wiki, file):
    for n in range(150):
        wiki.write(
            f"wiki/entities/Unit {n}.md", f"---\nsummary: {'word ' * 30}\n---\n## A\n\nText.\n"
        )
    lines = [f"The crew checked Unit {n} on its round and found it sound." for n in range(300)]
    name = file("long.md", "\n\n".join(lines))
    briefs = [wiki.json("ingest", name, "--brief", "--size", 12_000)["brief"]]
    for part in range(2, briefs[0]["parts"] + 1):
        briefs.append(
            wiki.json("ingest", name, "--brief", "--size", 12_000, "--part", part)["brief"]
        )
    assert len(briefs) > 2 and all(len(brief["text"]) <= 12_000 for brief in briefs)
    assert all(sum(line in brief["text"] for brief in briefs) == 1 for line in lines)
    assert "[[Unit 1]] (entity)" in briefs[0]["text"]
    assert briefs[0]["schema"] == json.loads(wiki("apply", "--schema").out)


def test_a_scoped_plan_neither_sees_nor_touches_another_scope(wiki, file, apply):
    wiki.json("save", "Globex pays late.", "--to", "PostgreSQL", "--scope", "globex")
    note = file("acme.md", f"We will {QUOTE} for Acme.")
    brief = wiki.json("ingest", note, "--scope", "acme", "--brief")["brief"]
    assert "Globex" not in brief["text"]
    done = apply(brief["plan"] | {"pages": [page()]})
    assert (done["created"], done["updated"]) == (["wiki/entities/PostgreSQL (acme).md"], [])
    assert "scope: acme" in wiki.read(done["created"][0])


def test_a_field_given_twice_is_not_lost_unseen(wiki, review):
    plan = json.dumps(review | {"pages": [page()]})[:-1] + ', "pages": []}'
    assert faults(wiki.json("apply", "-", stdin=plan, code=2)) == {"pages": "json"}


def test_a_proposal_says_when_it_would_replace_more_than_was_named(wiki, review, apply):
    first = wiki.json("claim", "billing/db", "SQLite")["id"]
    rival = {"key": "billing/db", "value": "MySQL", "quote": "compared two databases"}
    second = apply(review | {"claims": [rival]})["claims"][0]["id"]
    claim = {"key": "billing/db", "value": "PostgreSQL", "quote": QUOTE, "supersedes": [first]}
    done = apply(review | {"claims": [claim]})
    assert done["claims"][0]["supersedes"] == [first, second]
    assert f"replace {first} and {second}; the plan named {first}" in done["warnings"][0]
    again = json.dumps(review | {"claims": [claim | {"supersedes": [second]}]})
    assert f"the plan named {second}" in wiki("apply", "-", stdin=again).out


@pytest.mark.parametrize("times", [1, 200])
def test_a_later_part_is_shown_the_overview_so_far(wiki, file, apply, times):
    name = file("long.md", "\n\n".join(f"Round {n} found the unit sound." for n in range(400)))
    first = wiki.json("ingest", name, "--brief", "--size", 12_000)["brief"]
    apply(first["plan"] | {"overview": "The crew makes its rounds. " * times + "All is well."})
    second = wiki.json("ingest", name, "--brief", "--size", 12_000, "--part", 2)["brief"]["text"]
    assert "rounds. All is well." in second and len(second) <= 12_000
