"""Documents that state their own status and what they replace."""

import pytest

from wikiagent.formats import Declared, Reference, extract


def declared(text, name="0007-use-postgres.md"):
    return extract(text.encode(), name).declared


def nygard(status):
    return (
        f"# 7. Use Postgres\n\nDate: 2024-03-04\n\n## Status\n\n{status}\n\n## Context\n\nSlow.\n\n"
        "## Decision\n\nWe will use Postgres 16.2, e.g. on\nRDS. It is fast.\n"
    )


def test_an_adr_in_the_style_of_adr_tools():
    assert declared(nygard("Accepted\n\nSupercedes [2. Use MySQL](0002-use-mysql.md)")) == Declared(
        "ADR",
        7,
        "Accepted",
        "accepted",
        "2024-03-04",
        supersedes=(Reference("ADR", 2, "0002-use-mysql.md"),),
        decision="We will use Postgres 16.2, e.g. on RDS.",
        context="Slow.",
    )


@pytest.mark.parametrize(
    ("status", "standing", "earlier", "later"),
    [
        ("Superseded by [9. Redis replaces 3 caches](0009-redis.md)", "superseded", [], [9]),
        ("~~Accepted~~ Superseded by ADR-0009 on 2025-01-02", "superseded", [], [9]),
        ("Accepted\n\nSuperseded by [[0009-redis|Redis]]", "superseded", [], [9]),
        ("Accepted (supersedes ADR-2 and ADR 3, but see ADR-4)", "accepted", [2, 3], []),
        ("Accepted\n\nSupersedes:\n- [ADR-2](2.md)\n- [ADR-3](3.md)", "accepted", [2, 3], []),
        ("Accepted\n\nAmends [2. MySQL](0002-mysql.md)", "accepted", [], []),
        ("Accepted. Partially superseded by ADR-9", "accepted", [], []),
        ("Accepted; will be superseded by ADR-9", "accepted", [], []),
        ("Accepted. Replaces 3 older scripts.", "accepted", [], []),
        ("Accepted; points 2 and 4 superseded by ADR-9", "accepted", [], []),
        ("Accepted. Supersedes ADR-2 partially", "accepted", [], []),
        ("Accepted. This supersedes ADR-2's wording", "accepted", [], []),
        ("Accepted. This ADR supersedes ADR-2 (MySQL).", "accepted", [2], []),
        ("Superseded by [ADR043](ADR043-access.md)", "superseded", [], [43]),
        ("**Rejected**", "rejected", [], []),
        ("Proposed -> Withdrawn", "rejected", [], []),
        ("Proposed\n\nSupersedes ADR-2", "proposed", [2], []),
        ("Not accepted", "unknown", [], []),
        ("Deprecated", "deprecated", [], []),
        ("proposed | accepted | rejected", "unknown", [], []),
    ],
)
def test_statuses_and_relations(status, standing, earlier, later):
    found = declared(nygard(status))
    assert found.standing == standing
    assert [reference.number for reference in found.supersedes] == earlier
    assert [reference.number for reference in found.superseded_by] == later


OUTCOME = '\n## Decision Outcome\n\nChosen option: "Postgres", because it is fast.\n'


@pytest.mark.parametrize(
    "head",
    [
        "# Database\n\n* Status: accepted\n* Date: 2024-03-04\n* Supersedes: [ADR-2](0002-a.md)\n",
        "---\nstatus: accepted\ndate: 2024-03-04\nsupersedes: ['[[0002-a]]']\n---\n# Database\n",
        "---\nstatus: Accepted\ndate: 4 March 2024\nsupersedes: 2\n---\n# Database\n",
        "# Database\n\n**Status:** Accepted\n**Date**: 2024-03-04\n**Supersedes:** ADR-002\n",
        "# Database\n\n|||\n|-|-|\n| Status | Accepted |\n| Date | 2024-03-04 |\n|Replaces|2|\n",
        "# Database\n\n- Status: accepted\n- Date: 2024-03-04\n\n## Links\n\n- Supersedes ADR-2\n",
    ],
)
def test_madr_and_its_variations(head):
    found = declared(head + OUTCOME)
    assert (found.number, found.standing, found.date) == (7, "accepted", "2024-03-04")
    assert [reference.number for reference in found.supersedes] == [2]
    assert found.decision == 'Chosen option: "Postgres", because it is fast.'


def test_a_banner_is_status_enough_in_a_folder_of_adrs():
    found = declared("# Grid\n\n**Superseded by [ADR 9](0009-b.md).** Kept.", "adr/0007-grid.md")
    assert (found.standing, found.superseded_by[0].number) == ("superseded", 9)


def test_a_dated_file_name_is_no_number():
    text = "# Database\n\nStatus: superseded by [new](20250101-new.md)\n" + OUTCOME
    found = declared(text, "2024-03-04-database.md")
    assert (found.number, found.superseded_by) == (
        None,
        (Reference("ADR", None, "20250101-new.md"),),
    )


def test_an_ordinary_note_with_a_status_declares_nothing():
    assert declared("---\nstatus: draft\n---\n# 3 ideas\n\nText.", "01-ideas.md") is None


def test_a_pep():
    text = (
        "PEP: 9000\nTitle: Faster Bees\nAuthor: Ann Lee <ann@example.org>,\n  Bo Ek <b@example.org>"
        "\nStatus: Withdrawn\nCreated: 30-Aug-2012\nReplaces: 1, 2\nSuperseded-By: 9001\n\n"
        "Abstract\n========\n\nBees, as in :pep:`8`.\n"
    )
    pep = extract(text.encode(), "pep-9000.rst")
    assert (pep.title, pep.author) == ("PEP 9000: Faster Bees", "Ann Lee, Bo Ek")
    assert (pep.summary, pep.body.start) == ("Bees, as in PEP 8.", 9)
    earlier, later = (Reference("PEP", 1), Reference("PEP", 2)), (Reference("PEP", 9001),)
    assert pep.declared == Declared(
        "PEP", 9000, "Withdrawn", "rejected", "2012-08-30", earlier, later
    )


def test_an_rfc():
    text = """

Internet Engineering Task Force (IETF)                       A. Lee, Ed.
Request for Comments: 99001                                         3Com
Obsoletes: 2001, 2002,                                             B. Ek
           2003                                               Hive, Inc.
Category: Standards Track                                      June 2022


                        The Waggle Dance
                             Protocol

Abstract

   This document defines
   a dance.

1.  Introduction
"""
    rfc = extract(text.encode(), "rfc99001.txt")
    assert (rfc.title, rfc.author) == ("RFC 99001: The Waggle Dance Protocol", "A. Lee, B. Ek")
    assert (rfc.summary, rfc.published) == ("This document defines a dance.", "2022-06")
    assert [reference.number for reference in rfc.declared.supersedes] == [2001, 2002, 2003]
    assert rfc.declared.status == "Standards Track"
