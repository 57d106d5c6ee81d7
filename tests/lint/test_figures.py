import json

import pytest

PAPER = "In all our trials, TideNet lowers the error by 14.8% on open coasts, a new record."


@pytest.mark.parametrize(
    "first, second, reported",
    [
        (PAPER, "TideNet lowers the error by 9% on open coasts.", True),
        (PAPER, "TideNet lowers the error by 15% on open coasts.", False),
        (PAPER, "TideNet lowers the error by 9% on sheltered coasts.", False),
        (PAPER, "WaveNet lowers the error by 9% on open coasts.", False),
        (f"{PAPER} At night TideNet lowers the error by 9% on open coasts, we saw.",
         "TideNet lowers the error by 9% on open coasts.", False),
        ("So built, TideNet uses fewer than 1,000 weights for a harbour model.",
         "TideNet requires 4,200 weights for a harbour.", True),
        ("So built, TideNet uses fewer than 1,000 weights for a harbour model.",
         "TideNet requires 900 weights for a harbour.", False),
        ("In staging, LedgerDB allows 20 connections for a client.",
         "LedgerDB allows 90 connections for a client.", False),
    ],
)  # fmt: skip
def test_a_figure_is_disputed_in_fewer_words(wiki, first, second, reported):
    wiki.write("wiki/Paper.md", f"{first}\n")
    wiki.write("wiki/Reply.md", f"{second}\n")
    found = json.loads(wiki("lint", "--rule", "possible-contradiction", "--json").out)["findings"]
    assert len(found) == reported
