import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiagent.text.values import comparable, listed, members, same_value

SAME = """
1,200 litres | 1200 litres | 1 200 L | 1200l
1,200,000 | 1200000 | 1.200.000 | 1'200'000
1,200.50 | 1200.50 | 1.200,50
Oslo | Oslo. | oslo | "Oslo" | OSLO
2 am | 02:00 | 2:00 | 2AM | 2 a.m. | 02:00:00 | 2:00 am
12 am | 00:00 | midnight
12 pm | 12:00 | Noon
Daily at 2.30 pm | daily at 14:30.
3 May 2026 | 2026-05-03 | May 3rd, 2026
30 seconds | 30s | 30 sec
three retries | 3 retries
€5.50 | 5.5 EUR | EUR 5.50 | 5.50 €
$5M | $5m
10 kB | 10 KB | 10KB
10 Mbps | 10 Mb/s | 10 Mbit/s
5 KG | 5 kg
5 mL | 5 ml
10 Users | 10 users
CI/CD | ci/cd
Europe/Oslo | europe/oslo
Node.js | node.js
https://Example.org/Docs | https://example.org/Docs/
Thursdays | Thursday
１２００円 | 1,200円
Straße | STRASSE
"""
DIFFERENT = """
10 MB/s | 10 Mb/s
10 MBps | 10 Mbps
5 mW | 5 MW
5 m | 5 M
Counted in MB | Counted in Mb
/srv/Data | /srv/data
in ~/Notes | in ~/notes
src/Main | src/main
Docs/Plan.md | docs/plan.md
C:\\Data | C:\\data
https://example.org/Docs | https://example.org/docs
3.10 | 3.1
Python 3.10 | Python 3.1
010 | 10
1.200 | 1200
1,5 | 15 | 1.5
1 2 | 12
-5 | 5
2 am | 2 pm | 2
03/04/2026 | 2026-03-04 | 2026-04-03
2026-05-03 09:00 | 2026-05-03 10:00 | 2026-05-03
10² | 102
$5 | €5 | 5
C | C++ | C#
. | ..
"""


def rows(table):
    return [line.split(" | ") for line in table.strip().split("\n")]


@pytest.mark.parametrize("spellings", rows(SAME), ids=str)
def test_spellings_of_one_value_agree(spellings):
    assert len({comparable(each, ("en",)) for each in spellings}) == 1


@pytest.mark.parametrize("values", rows(DIFFERENT), ids=str)
def test_other_values_differ(values):
    assert len({comparable(each, ("en",)) for each in values}) == len(values)


def test_an_ambiguous_separator_follows_the_languages_or_else_differs():
    assert same_value("1.200", "1200", ["de"]) and same_value("1,5 kg", "1.5 kg", ["de", "pl"])
    assert not same_value("1,200", "1200", ["de"])
    for a, b in (("1,200", "1200"), ("1.200", "1200"), ("1,200", "1.200"), ("1.200 kg", "1.2 kg")):
        assert not same_value(a, b, ["en", "de"])


@given(st.lists(st.text("ab, &nd1", min_size=1).map(str.strip).filter(bool), max_size=4))
def test_a_set_gives_back_its_members(items):
    assert members(listed(items)) == items


def test_a_list_in_prose_has_members():
    assert members("Ana, Bo and Cy") == members("Ana, Bo, and Cy") == ["Ana", "Bo", "Cy"]
    assert members("1,200 litres") == ["1,200 litres"]
