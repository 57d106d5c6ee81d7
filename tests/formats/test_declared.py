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
        ("Reverted by [discussion 12](https://example.org/12).", "rejected", [], []),
        ("Stopped after review", "unknown", [], []),
        ("Under review", "proposed", [], []),
        ("Accepted, later reverted", "rejected", [], []),
        ("Accepted, pending rollout", "accepted", [], []),
        ("Accepted. Rejected options are listed below.", "accepted", [], []),
        ("Accepted\n\nSuperseded by: N/A", "accepted", [], []),
        ("- 2024-01-02: Proposed\n- 2024-02-03: Accepted", "accepted", [], []),
        ("2024-01-02 accepted\n\n2025-02-03 deprecated", "deprecated", [], []),
        ("- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected", "accepted", [], []),
        ("Proposed | **Accepted** | Rejected", "accepted", [], []),
        ("<!-- proposed or rejected -->\n✅ **Accepted**", "accepted", [], []),
        ("![x](https://img.shields.io/badge/status-accepted-green)", "accepted", [], []),
        ("Superseded by ACME-ADR-Ops-0009", "superseded", [], [9]),
        ("Remplacé par l'ADR-9", "superseded", [], [9]),
        ("Acceptée\n\nRemplace [ADR-2](0002-a.md)", "accepted", [2], []),
        ("En cours", "proposed", [], []),
        ("Ersetzt", "superseded", [], []),
        ("Ersetzt ADR-2", "accepted", [2], []),
        ("Ersetzt durch ADR-9", "superseded", [], [9]),
        ("Nicht akzeptiert", "unknown", [], []),
        ("Substituída pela ADR-9", "superseded", [], [9]),
        ("Заменено на ADR-9", "superseded", [], [9]),
        ("已被 ADR-9 取代", "superseded", [], [9]),
        ("ADR-9により置き換え", "superseded", [], [9]),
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
    assert declared("# Roe\n\nState: Ohio\n\n## Decision\n\nIt was upheld.", "roe.md") is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r/ACME-ADR-0007-db.md", "# DB\n\n| | |\n|-|-|\n| Status | Accepted |\n\n## What\n\n{}"),
        (
            "0007-a.md",
            "# DB\n\n| Date | Status |\n|-|-|\n| 2024-03-04 | Accepted |\n## Decision\n{}",
        ),
        ("0007-a.md", "# DB\n\n| Status | By |\n|-|-|\n| Accepted | Ada |\n\n## Decision\n{}"),
        ("decisions/0007-a.md", "# DB\n\n## Status\n\nAccepted\n\n## Proposal\n\n{}"),
        ("adr/ops-007-a.md", "# DB\n\n## Status: Accepted\n\n## 🔨 3. Decision\n\n{}"),
        ("adr/7.md", "# DB\n\n**Status**\n\nAccepted\n\n**Decision**\n\n{}"),
        ("adr/7.md", "# DB\n\n**Status:** Accepted\n\n**Decision:** {}"),
        ("7.adoc", "= DB\n:status: Accepted\n\n== Decision\n\n// Why not?\nimage::a.png[]\n\n{}"),
        ("7.adoc", "= DB\n\n|===\n|Status |Accepted\n|===\n\n== Decision\n\n{}"),
        ("7.md", "# DB\n\n**Status:** Accepted | **Review:** 2030-01-02\n\n## Decision\n{}"),
        ("adr007-db/README.md", "# DB\n\nStatus: Accepted\n\n### Solution description\n{}"),
        ("7.md", "# DB\n\nStatus: Accepted\n\n## Recommendation - Decision Outcome\n{}"),
        ("7.org", "#+TITLE: DB\n* Status\nAccepted\n* Decision\n{}"),
        ("7.md", "# DB\n\n* Statut : accepté\n\n## Résultat de la décision\n\n{}"),
        ("7.md", "# DB\n\n## Estado\n\nAceptada\n\n## Decisión\n\n{}"),
        ("7.md", "# DB\n\n## Статус\n\nПринято\n\n## Решение\n\n{}"),
        ("7.md", "# DB\n\nステータス：承認済み\n\n## 決定 / Decision\n\n{}"),
    ],
)
def test_the_styles_that_teams_write_in(name, text):
    found = declared(text.format("We will use Postgres.\n"), name)
    assert (found.number, found.standing, found.decision) == (
        7,
        "accepted",
        "We will use Postgres.",
    )


@pytest.mark.parametrize(
    ("section", "decision"),
    [
        ("We discussed three options:\n\n1. Use MySQL.\n2. Use files.", ""),
        ("We discussed three options. We chose Postgres.", "We chose Postgres."),
        ("We tested both. We will use Postgres.", "We will use Postgres."),
        ("We compared them. We chose the second option.", ""),
        ("We will take option B.", ""),
        ("![Plan](a.png)", ""),
        ("![Plan](a.png)\n\nWe use Postgres.", "We use Postgres."),
        ("The ranges will be:\n\n| A | B |\n|-|-|\n| 1 | 2 |", ""),
        ("We will:\n\n- use Postgres\n- drop MySQL", "We will: - use Postgres - drop MySQL"),
        ("~~We will use MySQL.~~ We will use Postgres.", "We will use Postgres."),
        ("Postgres is our store. We will review it in May.", "Postgres is our store."),
        (
            'Chosen option: "Postgres", because\n\n* it is fast',
            'Chosen option: "Postgres", because * it is fast',
        ),
    ],
)
def test_the_decision_is_a_whole_one_or_none(section, decision):
    assert declared(f"# DB\n\nStatus: accepted\n\n## Decision\n\n{section}\n").decision == decision


def test_a_template_declares_nothing_whatever_its_name():
    form = "# Short name\n\n- Status: [draft | accepted | superseded by [x](0009-x.md)]\n"
    assert declared(form + '\n## Decision Outcome\n\nChosen option: "[option 1]"', "0.md") is None
    assert declared(nygard("Accepted"), "adr/template.md") is None
    assert declared(nygard("Accepted"), "adr/0007-template-engine.md").standing == "accepted"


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


def test_minutes_with_a_decision_for_each_item_declare_nothing():
    item = "### Item\n\n- Current status: stable\n\n#### Decision\n\nWe will meet weekly.\n\n"
    assert declared("## 2024-06-12\n\n" + 2 * item, "board/2024-06-12_NOTES.md") is None
