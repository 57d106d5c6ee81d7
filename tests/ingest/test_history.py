from itertools import permutations

import pytest

from wikiagent.catalog import reading
from wikiagent.claims import report
from wikiagent.claims.ledger import Ledger
from wikiagent.vault import Vault

CHOICES = ["SQLite", "MySQL", "PostgreSQL"]


def adr(number, choice, status="Accepted", dated=True):
    date = f"Date: 202{number}-01-15\n\n" * dated
    decision = f"## Decision\n\nWe will use {choice}.\n"
    return f"# {number}. Use {choice}\n\n{date}## Status\n\n{status}\n\n{decision}"


@pytest.fixture
def chain(file):
    def write(repo="shop", dated=True):
        statuses = ["Accepted", "Accepted\n\nSupersedes ADR-1", "Accepted\n\nSupersedes ADR-2"]
        return [
            file(f"{repo}/docs/adr/000{n}-use-{choice.lower()}.md", adr(n, choice, status, dated))
            for n, (choice, status) in enumerate(zip(CHOICES, statuses, strict=True), 1)
        ]

    return write


def in_force(wiki):
    with reading(Vault(wiki.root)) as view:
        return {
            answer.key: (answer.state, answer.value) for answer in report.in_force(Ledger(view))
        }


@pytest.mark.parametrize(
    "order, trusted, dated",
    [(order, trusted, (n + trusted) % 2) for n, order in enumerate(permutations(range(3)))
     for trusted in (True, False)],
)  # fmt: skip
def test_a_chain_has_one_key_in_any_order(wiki, chain, errors, order, trusted, dated):
    files = chain(dated=dated)
    for n in order:
        done = wiki.json("ingest", files[n], *["--trust-status"] * trusted)
        assert done["sources"][0]["warnings"] == []
    if not trusted:
        assert in_force(wiki) == {}
        wiki.json("accept", "--all")
    [(key, answer)] = in_force(wiki).items()
    assert answer == ("current", "We will use PostgreSQL.")
    replaced = {
        c["value"] for c in wiki.json("history", key)["claims"] if c["state"] == "superseded"
    }
    assert replaced >= {"We will use SQLite.", "We will use MySQL."}
    assert wiki.json("conflicts")["conflicts"] == errors() == []
    assert wiki.json("ingest", "shop", "--trust-status")["proposals"] == 0


def test_a_record_is_found_by_its_number(wiki, chain):
    wiki.json("ingest", *chain(), "--trust-status")
    assert wiki.json("show", "adr 2")["path"] == "wiki/sources/2. Use MySQL.md"
    assert wiki.json("search", "ADR 3")["results"][0]["page"] == "wiki/sources/3. Use PostgreSQL.md"


def test_two_repositories_do_not_collide(wiki, chain):
    chain("a/shop"), chain("b/shop", dated=False)
    wiki.json("ingest", "a", "b", "--trust-status")
    assert list(in_force(wiki).values()) == [("current", "We will use PostgreSQL.")] * 2
    assert wiki.json("ingest", "a", "b", "--trust-status", "--redo")["changed"] == []


def test_trust_can_be_given_later(wiki, chain):
    chain()
    assert wiki.json("ingest", "shop")["proposals"] == 5
    wiki.json("ingest", "shop", "--trust-status")
    assert in_force(wiki) == {"adr/shop/use-sqlite": ("current", "We will use PostgreSQL.")}
    claims = wiki.json("history", "adr/shop/use-sqlite")["claims"]
    assert [claim["state"] for claim in claims] == ["superseded", "superseded", "current"]


def test_a_later_record_takes_the_scope_of_its_folder(wiki, file):
    wiki.json("ingest", file("adr/0001-a.md", adr(1, "SQLite")), "--scope", "a", "--trust-status")
    file("adr/0002-b.md", adr(2, "MySQL", "Accepted\n\nSupersedes [1. Use SQLite](0001-a.md)"))
    done = wiki.json("ingest", "adr", "--trust-status")
    assert list(in_force(wiki).values()) == [("current", "We will use MySQL.")]
    page = wiki.read(done["sources"][1]["page"])
    assert "scope: a" in page and "0001-a.md" not in page


def test_a_repositorys_records_without_a_scope_are_said_to_hold_everywhere(wiki, file, chain):
    chain(), file("shop/.git/HEAD", "")
    assert wiki("ingest", "shop").out.count("--scope .") == 1


def test_a_decision_has_its_reason_and_a_blank_form_is_no_source(wiki, file):
    madr = adr(1, "X").replace("We will use X.", 'Chosen option: "Kafka", because we replay.')
    file("adr/0001-a.md", madr), file("adr/adr-template.md", adr(0, "{option}"))
    file("adr/0002-b.md", adr(2, "MySQL") + "\n## Context\n\nThe team knows it.\n")
    assert len(wiki.json("ingest", "adr", "--trust-status")["sources"]) == 2
    claims = [wiki.json("history", key)["claims"][0] for key in in_force(wiki)]
    assert {claim["value"]: claim["reason"] for claim in claims} == {
        "Kafka": "we replay.",
        "We will use MySQL.": "The team knows it.",
    }


def test_a_rejected_record_replaces_nothing(wiki, file):
    file("adr/0001-a.md", adr(1, "SQLite"))
    file("adr/0002-b.md", adr(2, "MongoDB", "Rejected\n\nSupersedes ADR-1"))
    done = wiki.json("ingest", "adr", "--trust-status")
    assert list(in_force(wiki).values()) == [("current", "We will use SQLite.")]
    page = wiki.read(done["sources"][1]["page"])
    assert "status: rejected" in page and "Rejected: We will use MongoDB." in page


def test_a_record_edited_to_superseded_follows_its_new_version(wiki, file):
    wiki.json("ingest", file("adr/0001-a.md", adr(1, "SQLite")), "--trust-status")
    file("adr/0001-a.md", adr(1, "SQLite", "Superseded by [2. Use MySQL](0002-b.md)"))
    file("adr/0002-b.md", adr(2, "MySQL"))
    wiki.json("ingest", "adr", "--trust-status")
    assert list(in_force(wiki).values()) == [("current", "We will use MySQL.")]


def test_one_record_can_replace_two(wiki, file):
    file("adr/0001-a.md", adr(1, "SQLite")), file("adr/0002-b.md", adr(2, "Redis"))
    wiki.json("ingest", "adr", "--trust-status")
    file("adr/0003-c.md", adr(3, "PostgreSQL", "Accepted\n\nSupersedes ADR-1, ADR-2"))
    wiki.json("ingest", "adr", "--trust-status")
    assert set(in_force(wiki).values()) == {("current", "We will use PostgreSQL.")}


def test_the_peps_in_force_lead(wiki, shared, errors):
    wiki.json("ingest", shared / "documents" / "peps", "--trust-status")
    for question, number in (("WSGI", "3333"), ("package metadata", "566")):
        assert f"PEP {number}" in wiki.json("query", question)["answer"].partition("\n")[0]
    hits = wiki.json("search", "Metadata for Python Software Packages 2.0")["results"]
    assert {hit["state"] for hit in hits if "426" in hit["path"]} == {"rejected"}
    assert errors() == []


def test_nothing_is_in_force_until_the_last_record_arrives(wiki, file):
    wiki.json("ingest", file("adr/0001-a.md", adr(1, "SQLite")), "--trust-status")
    file("adr/0002-b.md", adr(2, "MySQL", "Superseded by ADR-3\n\nSupersedes ADR-1"))
    wiki.json("ingest", "adr", "--trust-status")
    assert in_force(wiki) == {}
    wiki.json("ingest", file("adr/0003-c.md", adr(3, "PostgreSQL")), "--trust-status")
    assert list(in_force(wiki).values()) == [("current", "We will use PostgreSQL.")]


def test_each_adr_that_is_not_understood_is_named(wiki, file):
    decided = "\n\n## Decision\n\nWe discussed three options.\n"
    for number in range(1, 6):
        file(f"decisions/000{number}-a.md", f"# Topic {number}\n\nSome thoughts on {number}.\n")
    file("decisions/0006-a.md", "# ACME-ADR-6: Use gas\n\nStatus: Accepted" + decided)
    file("decisions/0007-a.md", "# Use wood" + decided)
    file("decisions/0008-a.md", "# Use coal\n\nStatus: Trialling" + decided)
    file("decisions/README.md", "# Decisions\n\nOne file for each.\n")
    out = " ".join(wiki("ingest", "decisions", "--trust-status").out.split())
    assert all(f"000{n}-a.md: 'Topic {n}' looks like an ADR" in out for n in range(1, 6))
    assert "'Use wood' has no status" in out and "not understood, 'Trialling'" in out
    assert "README.md:" not in out
    current = wiki("current").out
    assert "Use gas" in current and "ACME" not in current and "three options" not in current


def test_a_number_that_two_adrs_share_replaces_neither(wiki, file):
    for name, status in (("OPS-ADR-1", ""), ("WEB-ADR-1", ""), ("OPS-ADR-2", "\nSupersedes ADR-1")):
        file(
            f"r/{name}.md", f"# {name}\n\nStatus: Accepted{status}\n\n## Decision\n\nUse {name}.\n"
        )
    assert "several have that number" in " ".join(wiki("ingest", "r", "--trust-status").out.split())
    assert wiki("current").out.count("Use ") == 3


def test_adrs_that_each_have_a_folder_form_a_chain(wiki, file):
    for fuel, status in (("gas", "Superseded by [wood](../wood/index.md)"), ("wood", "Accepted")):
        file(
            f"adr/{fuel}/index.md", f"# {fuel}\n\nStatus: {status}\n\n## Decision\n\nUse {fuel}.\n"
        )
    wiki("ingest", "adr", "--trust-status")
    key, _, value = wiki("current").out.partition(": ")
    assert value == "Use wood.\n" and "Use gas." in wiki("history", key).out


@pytest.mark.parametrize("flags", [[], ["--trust-status"]])
def test_trust_is_suggested_only_to_one_who_has_not_given_it(wiki, file, flags):
    said = wiki("ingest", file("adr/0001-a.md", adr(1, "SQLite", "Proposed")), *flags).out
    assert "1 proposal" in said
    assert ("--trust-status" in said) == (not flags)
