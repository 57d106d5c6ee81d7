"""Changing a value by naming it, sets, attribution, and how values compare in a vault."""

import json

import pytest


def test_was_replaces_only_the_value_that_holds(wiki):
    wiki.json("claim", "backup/time", "02:00")
    before = wiki.files()
    refused = wiki("claim", "backup/time", "04:00", "--was", "03:00")
    assert refused.code == 3 and '"02:00"' in refused.err and wiki.files() == before
    done = wiki.json("claim", "backup/time", "04:00", "--was", "2 am")
    assert done["outcome"] == "superseded" and done["replaced"][0]["value"] == "02:00"
    assert wiki("claim", "backup/time", "05:00", "--was", "02:00").code == 3
    assert wiki.json("claim", "backup/time", "02:00", "--was", "04:00")["state"] == "current"


def test_was_says_where_a_value_is_when_there_is_none_here(wiki):
    wiki.json("claim", "app/database", "SQLite", "--scope", "acme")
    assert "--scope acme" in wiki("claim", "app/database", "MySQL", "--was", "SQLite").err
    assert "app/database?" in wiki("claim", "app/db", "MySQL", "--was", "SQLite").err


def test_was_overrides_a_wider_scope_and_leaves_it_alone(wiki):
    wiki.json("claim", "ci", "Jenkins")
    wiki.json("claim", "ci", "Drone", "--was", "Jenkins", "--scope", "acme")
    assert wiki.api.current("ci").value == "Jenkins"
    assert wiki.api.current("ci", scope="acme").value == "Drone"
    assert wiki("claim", "ci", "Drone", "--corrects", "--scope", "other").code == 3


def test_was_takes_no_side_of_a_dispute_that_it_does_not_name(wiki):
    wiki.json("claim", "rent", "900")
    wiki.json("claim", "rent", "950")
    refused = wiki("claim", "rent", "1000", "--was", "900")
    assert refused.code == 3 and '"900"' in refused.err and '"950"' in refused.err
    assert wiki("claim", "rent", "1000", "--corrects").code == 3
    assert wiki.json("claim", "rent", "1000", "--was", "900", "--was", "950")["state"] == "current"


def test_was_goes_by_what_holds_at_the_new_start_and_drops_no_plan_unasked(wiki):
    wiki.api.claim("host", "Fly")
    plan = wiki.api.claim("host", "Heroku", was="Fly", valid_from="2098")
    assert (
        wiki.api.claim("host", "Render", was="Heroku", valid_from="2099").replaced[0].id == plan.id
    )
    wiki.json("undo")
    refused = wiki("claim", "host", "Hetzner", "--was", "Fly")
    assert refused.code == 3 and plan.id in refused.err
    wiki.api.claim("host", "Hetzner", was="Fly", supersedes=[plan.id])
    assert wiki.api.current("host", as_of="2099").value == "Hetzner"


def test_a_correction_takes_the_place_of_what_was_never_true(wiki):
    wiki.json("claim", "office", "Oslo", "--from", "2019")
    wiki.json("claim", "office", "Bergn", "--from", "2022", "--was", "Oslo")
    wiki.json("claim", "office", "Bergn", "--from", "2023", "--was", "Bergn")
    done = wiki("claim", "office", "Bergen", "--was", "Bergn", "--corrects")
    assert "Corrects Bergn" in done.out
    assert [wiki.api.current("office", as_of=y).value for y in ("2020", "2022", "2024")] == [
        "Oslo",
        "Bergen",
        "Bergen",
    ]
    states = {(c.value, c.state) for c in wiki.api.history("office").claims}
    assert states == {("Oslo", "superseded"), ("Bergn", "retracted"), ("Bergen", "current")}
    assert "Oslo" in [claim.value for claim in wiki.api.current("office").previous]


def test_a_correction_of_an_undated_claim_starts_when_that_did(wiki):
    old = wiki.api.claim("floor", "3")
    new = wiki.api.claim("floor", "4", corrects=True)
    assert new.claim.start == old.claim.start and new.token == wiki.api.current("floor").token


def test_about_links_a_known_claim_and_keeps_its_seal(wiki):
    for name in ("Stripe", "Billing"):
        wiki.json("save", "A thing.", "--to", name)
    first = wiki.json("claim", "payments", "Stripe")
    again = wiki.json("claim", "payments", "Stripe", "--about", "Stripe")
    assert again["id"] == first["id"] and len(again["linked"]) == 1
    assert wiki.json("claim", "payments", "--about", "Billing", "--about", "Stripe")["linked"]
    text = wiki.read(first["path"])
    assert text.count("[[Stripe]]") == text.count("[[Billing]]") == 1
    now = wiki.json("current", "payments")
    assert (now["state"], now["token"]) == ("current", first["token"])


def test_a_set_takes_and_loses_members(wiki):
    wiki.json("claim", "platforms", "--add", "iOS", "--add", "Web")
    wiki.json("claim", "platforms", "--add", "Android, TV", "--drop", "web")
    assert wiki.json("current", "platforms")["claims"][0]["members"] == ["iOS", "Android, TV"]
    assert wiki.json("claim", "platforms", "--add", "ios")["outcome"] == "unchanged"
    assert wiki.json("claim", "platforms", "Android, TV; iOS")["outcome"] == "unchanged"
    assert wiki("claim", "platforms", "--drop", "Web").code == 3
    assert wiki.api.claim("platforms", drop=["iOS", "Android, TV"]).claim.members == []


def test_a_plain_list_becomes_a_set(wiki):
    wiki.json("claim", "team", "Ana, Bo and Cy")
    assert wiki.api.claim("team", drop="Bo").claim.value == "Ana, Cy"


def test_a_batch_takes_the_same_options(wiki):
    rows = [
        {"key": "db", "value": "SQLite"},
        {"key": "db", "value": "MySLQ", "was": "sqlite"},
        {"key": "db", "value": "MySQL", "corrects": True, "said-by": "Ana"},
        {"key": "team", "add": ["Ana", "Bo"]},
        {"key": "team", "drop": "Ana"},
    ]
    wiki.json("claim", "--batch", "-", stdin="\n".join(map(json.dumps, rows)))
    assert wiki.api.current("db").claims[0].said_by == "Ana"
    assert [wiki.api.current(key).value for key in ("db", "team")] == ["MySQL", "Bo"]
    assert wiki("claim", "--batch", "-", stdin=json.dumps(rows[1])).code == 3


@pytest.mark.parametrize(
    "options",
    [
        ["x", "--add", "y"],
        ["--add", "a; b"],
        ["x", "--corrects", "--proposed"],
        ["--was", "v"],
    ],
)
def test_options_that_cannot_go_together_write_nothing(wiki, options):
    wiki.json("claim", "k", "v")
    before = wiki.files()
    assert wiki("claim", "k", *options).code == 2 and wiki.files() == before


def test_a_second_voice_corroborates(wiki):
    wiki.json("claim", "rent", "900", "--said-by", "the lease")
    assert wiki.json("claim", "rent", "900", "--said-by", "The lease")["outcome"] == "unchanged"
    assert wiki.json("claim", "rent", "900", "--said-by", "Ana")["outcome"] == "corroborated"
    said = wiki("current", "rent").out
    assert "According to the lease" in said and said.split().count("900") == 1


def test_values_compare_as_people_mean_them(wiki):
    for key, first, second, state in [
        ("a", "1,200 litres", "1200 litres", "current"),
        ("b", "2 am", "02:00", "current"),
        ("c", "10 MB/s", "10 Mb/s", "conflict"),
        ("d", "/srv/Data", "/srv/data", "conflict"),
    ]:
        wiki.json("claim", key, first)
        assert wiki.json("claim", key, second, "--actor", "bo")["state"] == state


def test_an_upgrade_opens_no_conflict(wiki, release):
    for actor, value in (("ana", "10 MB/s"), ("bo", "10 Mb/s")):
        old = release("claim", "link", value, "--vault", wiki.root, "--actor", actor)
    release("claim", "tank", "1,200", "--vault", wiki.root)
    now = wiki.json("current", "link")
    assert (now["state"], now["token"]) == ("current", old["token"])
    assert wiki.json("claim", "tank", "1200", "--actor", "bo")["outcome"] == "corroborated"
    assert wiki.json("claim", "link", "10 MB/s", "--actor", "cy")["state"] == "conflict"
