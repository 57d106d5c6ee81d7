import json

import pytest
from model_server import ModelServer, Status

MOVE = {"value": "PostgreSQL", "other_value": "SQLite"}
MYSQL = "Replace PostgreSQL with MySQL as the application database."


def test_a_replacement_becomes_two_dated_claims_and_can_be_undone(moved, wiki):
    [item] = wiki.json("reconcile", "March")["items"]
    [other] = item["others"]
    assert (item["passage"]["date"], other["date"], other["line"]) == (
        "2024-03-04",
        "2024-01-10",
        3,
    )
    assert wiki.read(other["path"]).splitlines()[2] == other["text"]
    assert moved.replaces("March", "Use SQLite", **MOVE) == "replaced"
    assert moved.history() == [("SQLite", "superseded"), ("PostgreSQL", "current")]
    assert wiki.json("current", "app/database", "--as-of", "2024-02")["value"] == "SQLite"
    assert wiki.json("reconcile")["items"] == []
    wiki.json("undo")
    assert len(wiki.json("reconcile")["items"]) == 1


def test_a_claim_in_force_is_only_proposed_against(moved, wiki):
    moved.replaces("March", "Use SQLite", **MOVE)
    assert moved.add("June", "2024-06-01", MYSQL)["later_evidence"] == 1
    assert wiki.json("status")["later_evidence"] == 1
    first = wiki.json("reconcile")["items"][0]
    assert first["others"][0]["claims"][0]["value"] == "PostgreSQL"
    assert moved.replaces("June", "Replace SQLite", value="MySQL") == "proposed"
    assert wiki.json("current", "app/database")["value"] == "PostgreSQL"
    assert wiki.json("status")["later_evidence"] == 0
    wiki.json("accept", "--all")
    assert moved.history()[-1] == ("MySQL", "current")


@pytest.mark.parametrize(
    ("date", "outcome"),
    [
        ("2024-06-01", "replaced"),
        ("2024-03-04", "proposed"),
        ("2024", "proposed"),
        ("", "proposed"),
    ],
)
def test_dated_lands_only_what_is_later(moved, date, outcome):
    moved.accept_dated()
    moved.replaces("March", "Use SQLite", **MOVE, decision=True)
    moved.add("Next", date, MYSQL)
    assert moved.replaces("Next", "Replace SQLite", value="MySQL") == outcome


@pytest.mark.parametrize(("flags", "outcome"), [(["--decision"], "proposed"), ([], "replaced")])
def test_dated_leaves_a_decision_that_a_person_made(moved, wiki, flags, outcome):
    moved.accept_dated()
    evidence = ("--source", "January", "--quote", "Use SQLite as the")
    wiki.json("claim", "app/database", "SQLite", *evidence, *flags)
    assert moved.replaces("March", "Use SQLite", value="PostgreSQL") == outcome


def test_a_value_can_come_back(moved):
    moved.accept_dated()
    moved.replaces("March", "Use SQLite", **MOVE)
    moved.add("June", "2024-06-01", "The application database goes from PostgreSQL back to SQLite.")
    assert moved.replaces("June", "Replace SQLite", value="SQLite") == "replaced"
    assert [value for value, _ in moved.history()] == ["SQLite", "PostgreSQL", "SQLite"]


@pytest.mark.parametrize("dates", [("", ""), ("2024-03-04",) * 2, ("", "2024"), ("2025", "2024")])
def test_the_verdict_names_what_holds_whatever_the_dates(notes, dates):
    notes.add("Old", dates[0], "Use SQLite as the application database.")
    notes.add("New", dates[1], "Use PostgreSQL as the application database.")
    notes.replaces("Old", "PostgreSQL", holds="other", value="SQLite", other_value="PostgreSQL")
    assert sorted(notes.history()) == [("PostgreSQL", "current"), ("SQLite", "superseded")]


@pytest.mark.parametrize("date", ["2024-02-01", "2023-05-01", ""])
def test_an_older_value_joins_the_history_and_disputes_nothing(moved, wiki, date):
    moved.replaces("March", "Use SQLite", **MOVE)
    moved.add("Old", date, "For now, Redis takes the place of SQLite as the application database.")
    assert moved.replaces("Old", "PostgreSQL", holds="other", value="Redis") == "history"
    assert wiki.json("conflicts")["conflicts"] == [] == wiki.json("proposals")["proposals"]
    assert wiki.json("current", "app/database")["value"] == "PostgreSQL"
    assert not date or wiki.json("current", "app/database", "--as-of", date)["value"] == "Redis"
    assert ("Redis", "expired") in moved.history()


def test_a_plan_files_an_older_value(moved, wiki):
    new = wiki.json("claim", "app/database", "PostgreSQL", "--from", "2024-03-04")
    claim = {"key": "app/database", "value": "SQLite", "quote": "Use SQLite as the"}
    plan = json.dumps({"source": "January", "claims": [claim | {"replaced_by": new["id"]}]})
    wiki.json("apply", "-", stdin=plan)
    now = wiki.json("current", "app/database")
    assert (now["state"], [c["value"] for c in now["previous"]]) == ("current", ["SQLite"])
    assert wiki.json("current", "app/database", "--as-of", "2024-02")["value"] == "SQLite"
    assert wiki.json("apply", "-", stdin=plan)["changed"] == []


def test_a_conflict_stands_whatever_the_dates_and_a_figure_is_not_the_same(notes, wiki):
    notes.add("Runbook", "2024-01-10", "The nightly backup runs at 02:00.")
    notes.add("Review", "2024-05-10", "The nightly backup runs at 04:00.")
    pair = notes.pair("Review", "02:00")
    assert "another figure" in notes.apply(pair | {"verdict": "same"}, code=2)["error"]["message"]
    verdict = pair | {"verdict": "conflicts", "key": "backup/time"}
    verdict |= {"value": "04:00", "other_value": "02:00"}
    notes.apply(verdict)
    assert notes.history("backup/time") == [("02:00", "conflict"), ("04:00", "conflict")]
    assert notes.apply(verdict)["changed"] == []


def test_same_corroborates_a_claim(moved, wiki):
    moved.replaces("March", "Use SQLite", **MOVE)
    moved.add("June", "2024-06-01", "The application database is PostgreSQL.")
    done = moved.apply(moved.pair("June", "Replace SQLite") | {"verdict": "same"})
    assert done["pairs"][0]["outcome"] == "corroborated"
    assert len(wiki.json("current", "app/database")["claims"]) == 2


def test_a_dismissal_lasts_until_a_text_or_a_date_changes(moved, wiki):
    wiki.json("claim", "app/database", "SQLite", "--source", "January", "--quote", "Use SQLite as")

    def waiting():
        later = wiki.json("query", "Which database do we use?")["claims"][0]["later"]
        listed = wiki.json("reconcile", "--question", "Which database do we use?")["items"]
        return len(later), len(listed), wiki.json("status")["later_evidence"]

    assert waiting() == (1, 1, 1)
    moved.apply(moved.pair("March", "Use SQLite") | {"verdict": "both-hold"})
    wiki.json("mv", "March", "Spring")
    assert waiting() == (0, 0, 0) and wiki.json("reconcile")["items"] == []
    wiki.json("ingest", "Spring", "--date", "2024-04-01")
    assert waiting() == (1, 1, 1)


def test_every_fault_is_told_and_nothing_is_written(moved, wiki):
    good = moved.pair("March", "Use SQLite") | MOVE | {"verdict": "conflicts", "key": "app/db"}
    bad = [{"item": "0123456789"}, {"quote": "We adopt Oracle today."}, {"verdict": "replaces"}]
    before = wiki.files()
    faults = moved.apply(good, *(good | each for each in bad), code=2)["error"]["faults"]
    assert [f["at"] for f in faults] == [
        "verdicts[1].item",
        "verdicts[2].quote",
        "verdicts[3].holds",
    ]
    assert wiki.files() == before
    moved.add("March", "2024-03-04", "Replace SQLite with Oracle as the application database.")
    assert moved.apply(good, code=2)["error"]["faults"][0]["code"] == "unknown-item"


def test_a_short_line_is_quoted_with_its_subject(notes, wiki):
    notes.add("May", "2024-05-01", "## RFC 41\n\n- Postponed.\n\n## RFC 7\n\n- Postponed.")
    notes.add("June", "2024-06-01", "## RFC 41\n\n- Accepted.\n\n## RFC 9\n\n- Accepted.")
    [item] = wiki.json("reconcile", "--question", "What is the status of RFC 41?")["items"]
    verdict = {"item": item["id"], "other": item["others"][0]["id"], "holds": item["id"]}
    values = {"key": "rfc/41/status", "value": "Accepted", "other_value": "Postponed"}
    notes.apply(verdict | values | {"verdict": "replaces"})
    assert wiki.json("current", "rfc/41/status")["claims"][0]["quote"] == "## RFC 41 - Accepted."


def test_a_persons_note_can_be_a_side(notes, wiki):
    wiki.write("wiki/Ops.md", "# Ops\n\nThe nightly backup runs at 02:00.\n")
    notes.add("Review", "2024-05-10", "The nightly backup runs at 04:00.")
    values = {"key": "backup/time", "value": "04:00", "other_value": "02:00"}
    notes.apply(notes.pair("Review", "02:00") | values | {"verdict": "conflicts"})
    assert wiki.json("conflicts")["conflicts"][0]["claims"][0]["said_by"] == "the page Ops"
    assert wiki.json("reconcile", "Review")["items"] == []


@pytest.mark.parametrize("options", [["--private"], ["--scope", "acme"]])
def test_a_source_is_not_set_against_what_is_for_others(notes, wiki, options):
    notes.add("January", "2024-01-10", "Use SQLite as the application database.", *options)
    notes.add("March", "2024-03-04", "Replace SQLite with PostgreSQL as the application database.")
    assert wiki.json("reconcile", "March")["items"] == []
    assert "Use SQLite" not in wiki("ingest", "March", "--brief").out


def test_the_access_matrix_decides_what_an_actor_sees_and_dismisses(moved, wiki):
    verdict = moved.pair("March", "Use SQLite") | {"verdict": "both-hold"}
    rules = {"blind": "!wiki/sources/March.md", "reader": "!type:source", "agent": "!wiki/topics"}
    rows = "".join(f'[access.{actor}]\nwrite = ["**", "{rule}"]\n' for actor, rule in rules.items())
    rows = rows.replace("[access.reader]", '[access.reader]\nread = ["**"]')
    wiki.write("wiki.toml", wiki.read("wiki.toml") + f'\n[access.ola]\nwrite = ["**"]\n{rows}')
    assert wiki.json("reconcile", "--actor", "blind")["items"] == []
    assert "SQLite" not in str(moved.apply(verdict, code=2, options=["--actor", "blind"]))
    moved.apply(verdict, code=3, options=["--actor", "reader"])
    assert moved.apply(verdict, options=["--actor", "agent"])["pairs"][0]["outcome"] == "dismissed"


def test_a_model_is_told_its_faults_and_a_dead_one_writes_nothing(moved, wiki, monkeypatch):
    pair = moved.pair("March", "Use SQLite")
    said = pair | MOVE | {"verdict": "replaces", "key": "app/database", "decision": True}
    with ModelServer(Status(401)) as server:
        done = wiki.json("reconcile", "--model", server.connect("openai", monkeypatch), code=1)
    assert done["errors"] and not done["changed"]
    replies = ({"verdicts": [said | {"holds": holds}]} for holds in ("", pair["item"]))
    with ModelServer(*replies) as server:
        wiki.json("reconcile", "--model", server.connect("openai", monkeypatch))
    assert "Name the side that holds" in server.requests[1].prompt
    assert moved.history() == [("SQLite", "superseded"), ("PostgreSQL", "current")]


FERRY = (
    "The Skarvik ferry was launched at the northern yard after a long and difficult winter. "
    "Crowds came from all the nearby villages to watch, and the schools were closed for the day. "
    "A brass band played on the quay until the rain drove everybody into the sheds. "
    "Nobody had seen such a gathering there before. She carries forty cars."
)
CARS = {"verdict": "conflicts", "key": "ferry/cars", "value": "60", "other_value": "40"}


def test_a_sentence_comes_with_its_paragraph_and_a_verdict_can_name_any_of_it(notes, wiki):
    notes.add("Launch", "", FERRY)
    notes.add("Fleet", "", "The Skarvik ferry, launched at the northern yard, takes 60 vehicles.")
    [other] = wiki.json("reconcile", "Fleet")["items"][0]["others"]
    assert " ".join(other["paragraph"].values()) == FERRY
    last = [*other["paragraph"]][-1]
    assert f"near {last}: She carries forty cars." in wiki("reconcile", "Fleet").out
    notes.apply(notes.pair("Fleet", "launched") | CARS | {"other": last})
    [conflict] = wiki.json("conflicts")["conflicts"]
    assert "She carries forty cars." in [claim["quote"] for claim in conflict["claims"]]


def test_of_a_long_paragraph_only_the_neighbours_come(notes, wiki):
    notes.add(
        "Launch", "", " ".join(f"Guest {n} signed the book." for n in range(40)) + f" {FERRY}"
    )
    notes.add("Fleet", "", "The Skarvik ferry was launched at the northern yard in May.")
    [other] = wiki.json("reconcile", "Fleet")["items"][0]["others"]
    assert [text[:8] for text in other["paragraph"].values()] == [
        "Guest 39",
        "The Skar",
        "Crowds c",
    ]


def test_a_few_shared_words_give_way_to_a_shared_subject(notes, wiki):
    notes.add("Orchard", "", "The ladder reaches a height that few pickers like.")
    notes.add("Skarvik lighthouse", "", "It stands 31 metres tall.")
    notes.add("Coast", "", "The Skarvik lighthouse, painted red and white, has a height of 35 m.")
    [item] = wiki.json("reconcile", "Coast")["items"]
    assert [other["title"] for other in item["others"]] == ["Skarvik lighthouse"]


@pytest.mark.parametrize(("retries", "code"), [(5, 0), (6, 2)])
def test_the_number_of_a_list_item_is_no_figure(notes, retries, code):
    notes.add("Desktop", "", "2. Open the sync settings and allow 5 retries for uploads.")
    notes.add("Mobile", "", f"3. Open the sync settings and allow {retries} retries for uploads.")
    done = notes.apply(notes.pair("Mobile", "Open") | {"verdict": "same"}, code=code)
    assert ("has 6" in str(done)) if code else (done["pairs"][0]["outcome"] == "dismissed")


def test_link_definitions_are_no_statements(moved, wiki):
    links = "[application database]: https://db.example/a\n[SQLite database]: https://db.example/b"
    moved.add("April", "2024-04-01", links)
    assert wiki.json("reconcile", "April")["items"] == []


def test_a_title_of_two_sources_is_refused(moved, wiki, tmp_path):
    (file := tmp_path / "other" / "March.md").parent.mkdir()
    file.write_text("# March\n\nThe office moves to the harbour.\n")
    wiki.json("ingest", file)
    assert "'March' could be" in str(wiki.json("reconcile", "March", code=2))
    assert wiki.json("reconcile", "wiki/sources/March.md")["items"]


def test_a_repeated_verdict_says_why_nothing_changed(moved, wiki):
    verdict = moved.pair("March", "Use SQLite") | MOVE | {"verdict": "conflicts", "key": "app/db"}
    assert moved.apply(verdict)["pairs"][0]["reason"] == ""
    again = wiki("reconcile", "--apply", "-", stdin=json.dumps({"verdicts": [verdict]}))
    assert "already recorded under app/db" in " ".join(again.out.split())


def test_a_pair_that_agrees_is_reported_as_the_same(notes, wiki):
    notes.add("Desktop", "", "Open the sync settings and allow 5 retries for uploads.")
    notes.add("Mobile", "", "Open the sync settings, then allow 5 retries for uploads.")
    verdict = notes.pair("Mobile", "Open") | {"verdict": "same"}
    done = wiki("reconcile", "--apply", "-", stdin=json.dumps({"verdicts": [verdict]}))
    assert "1 pair: 1 same" in done.out
