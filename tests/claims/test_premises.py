"""Premises that nobody declared."""

import pytest

from wikiagent.claims.value_names import NameIndex, index_words

NAMED = """
payments/provider | Stripe | Stripe retries for us
payments/provider | Stripe Checkout | no queue, since Stripe retries for us
payments/provider | Use Stripe for cards | Stripe's webhooks are enough
app/database | PostgreSQL 15 | PostgreSQL has row-level security
move/company | Van Dijk Movers | Van Dijk lends boxes
kitchen/worktop | Oak | Water would rot the oak
cache/store | redis | we already run redis
files/store | S3 | S3 versions them
import/day | Tuesday | Deploys collide with the Tuesday import
import/day | Tuesday | imports run on Tuesdays
logs/retention | 30 days | Logs only go back 30 days
backend/language | Go | The backend is in Go
office/city | Oslo | The team is in Oslo.
数据库 | 甲骨文 | 因为甲骨文支持分区
"""
NOT_NAMED = """
import/day | Tuesday | Tuesday is the quietest day
logs/retention | 30 days | A trial of 30 days shows a whole cycle
retries/max | 3 | We have 3 engineers
feature/flags | on | It depends on the weather
backend/language | Go | Go with the simplest thing
team/chat | Slack | There is slack in the schedule
review/mode | Manual | Manual testing is slow
hosting | Oracle Cloud | Oracle Linux is free
hosting | Google Cloud | Google Docs is free
payments/provider | Stripe | Cheaper than Stripe
payments/provider | Stripe | The pinstripe theme
billing/owner | Marta | Marta prefers mornings
api/version | v2 | The v2 logo is final
"""


def cases(table, named):
    return [(*line.split(" | "), named) for line in table.strip().split("\n")]


@pytest.mark.parametrize("key, value, text, named", cases(NAMED, True) + cases(NOT_NAMED, False))
def test_what_names_a_value(key, value, text, named):
    index = NameIndex({word: [(key, value)] for word in index_words(key, value)})
    assert (index.keys_in(text) == {key}) is named


@pytest.fixture
def queue(wiki):
    wiki.api.claim("payments/provider", "Stripe")
    return wiki.api.claim("payments/queue", "none", reason="Stripe retries for us", scope="shop")


def reviews(wiki):
    return [claim.key for claim in wiki.api.proposals().reviews]


def test_a_claim_that_names_a_replaced_value_is_in_doubt_until_confirmed(wiki, queue):
    assert queue.id in wiki("claim", "payments/provider", "Adyen", "--was", "Stripe").out
    now = wiki.api.current("payments/queue", scope="shop")
    assert (now.state, now.token) == ("current", queue.token)
    doubt = 'it names Stripe, but payments/provider is now "Adyen"'
    assert now.claims[0].doubts == [doubt] and reviews(wiki) == ["payments/queue"]
    assert doubt in wiki.api.query("Do we have a payments queue?").answer
    assert doubt in wiki.read("wiki/review.md")
    wiki.json("accept", queue.id)
    assert reviews(wiki) == [] and doubt not in wiki.read("wiki/review.md")


def test_the_doubt_goes_when_the_change_is_undone_or_the_value_comes_back(wiki, queue):
    wiki.api.claim("payments/provider", "Adyen", was="Stripe")
    wiki.json("undo")
    assert reviews(wiki) == []
    wiki.api.claim("payments/provider", "Adyen", corrects=True)
    assert reviews(wiki) == ["payments/queue"]
    wiki.api.claim("payments/provider", "Stripe", was="Adyen")
    assert reviews(wiki) == []


def test_only_a_change_that_reaches_the_claims_scope_counts(wiki, queue):
    assert not wiki.api.claim("payments/provider", "Adyen", was="Stripe", scope="blog").dependants
    done = wiki.api.claim("payments/provider", "Adyen", was="Stripe", scope="shop")
    assert [claim.id for claim in done.dependants] == [queue.id]


def test_a_claim_that_knows_of_the_change_is_in_no_doubt(wiki):
    wiki.api.claim("app/database", "SQLite")
    wiki.api.claim("tests/database", "SQLite")
    wiki.api.claim("migration/date", "May", reason="From SQLite to MySQL takes a month")
    assert not wiki.api.claim("app/database", "MySQL", was="SQLite").dependants
    wiki.api.claim("backup/tool", "xtrabackup", reason="The SQLite script is useless now")
    assert reviews(wiki) == []


def test_a_dropped_member_and_an_accepted_proposal_count(wiki):
    wiki.api.claim("platforms", add=["Android", "iOS"])
    wiki.api.claim("builds/host", "Mac mini", reason="iOS needs Xcode")
    wiki.api.claim("store/fee", "25 dollars", reason="Android's store asks it")
    proposal = wiki.api.claim("platforms", drop="iOS", proposed=True)
    assert reviews(wiki) == []
    assert [claim.key for claim in wiki.api.accept([proposal.id]).dependants] == ["builds/host"]


def test_a_dispute_names_who_said_what(wiki):
    wiki.api.claim("costs/rent", "900", said_by="the lease", scope="flat-3f2a")
    wiki.api.claim("costs/rent", "950", said_by="the landlord's e-mail", scope="flat-3f2a")
    wiki.api.claim("costs/rent", "975", scope="flat-3f2a")
    answer = wiki.api.query("What is the rent?").answer
    assert "costs/rent in flat is disputed" in answer
    for words in (
        "900, according to the lease",
        "to the landlord's e-mail",
        "975, according to ola",
    ):
        assert words in answer
