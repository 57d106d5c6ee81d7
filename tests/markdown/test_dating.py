"""In each text, a line that ends in `=> DATE` has that date."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiagent.markdown.dating import Known, dated_spans
from wikiagent.text.dates import parse_period

CASES = {
    "headings nest and end": (
        "# Log\nIntro => None\n## 2023-04-03\n### Topic\nA => 2023-04-03\n## Glossary\nB => None",
        Known(),
    ),
    "a heading comes before the given date, and that before the header": (
        "---\ndate: 2020-01-01\n---\nA => 2021-02\n## 2023-04-03\nB => 2023-04-03",
        Known(given="2021-02"),
    ),
    "entries between rules are no header": (
        "---\n## 2023-04-03\nA => 2023-04-03\n\n---\n## 2023-05-01\nB => 2023-05-01",
        Known(),
    ),
    "a date line comes before the name": (
        "# Post\n\nBy Ann Lee · April 3, 2023 · 4 min read\n\nA => 2023-04-03",
        Known(published="2020-01-01", paths=("2020-01-01-post.md",)),
    ),
    "a title dates its sibling sections": (
        "# Minutes, 3 April 2023\n\nA\n\n# Decisions\nB => 2023-04-03",
        Known(),
    ),
    "other dates under a title": (
        "# Plan\nUpdated: 2023-04-03\nLaunch: 2023-05-01\nWe met on 3 April 2023.\nA => None",
        Known(),
    ),
    "a path in the header": ('+++\npath = "2023/04/03/post"\n+++\nA => 2023-04-03', Known()),
    "the year from the name": ("# July 5\nA => 2021-07-05", Known(paths=("2021-07-update.md",))),
    "the year from the title": ("# Minutes 2021\n## July 5\nA => 2021-07-05", Known()),
    "the year from above": (
        "## 2021\n### July 5\nA => 2021-07-05\n## 2022\n### May\nB => 2022-05",
        Known(),
    ),
    "no year": ("## July 5\nA => None", Known()),
    "over new year": (
        "## December 20\nA => 2021-12-20\n## January 3\nB => 2022-01-03",
        Known(published="2022-01-10"),
    ),
    "a year as a subject": ("## 2019\nA => 2023-04-03", Known(published="2023-04-03")),
    "no guess": (
        "## 03/04/2023\nA => None\n## 2023-02-30\nB => None\n## Rest\nC => 2023-01-01",
        Known(published="2023-01-01"),
    ),
    "code": ("Text\n```\n# 2023-04-03\n```\nA => None", Known()),
    "date lines under headings": (
        "## 1.1\n\n*Released 2023-04-03*\n\nA => 2023-04-03\n\n## 1.0\n\n2022-01-02\n\n"
        "B => 2022-01-02\n\n## 0.9\n\nC => None",
        Known(),
    ),
    "entries in plain text": (
        "2023-04-03  Ann Lee  <ann@example.com>\n\n\t* A => 2023-04-03\n\n"
        "v1.0 (Feb 2022)\nB => 2022-02",
        Known(),
    ),
    "an event in minutes": (
        "# Minutes\n## Events\nThe fair.\n\n**17.10.2023**\n\nA => 2023-04-03",
        Known(paths=("2023-04-03.md",)),
    ),
    "signed entries": (
        "x (2) sid; urgency=low\n\n  * A => 2023-04-03\n\n"
        " -- Ann <a@example.com>  Mon, 03 Apr 2023 10:00:00 +0200\n"
        "\nx (1) sid; urgency=low\n\n  * B => 2022-01-02\n\n"
        " -- Bo <b@example.com>  Sun, 02 Jan 2022 10:00:00 +0200",
        Known(),
    ),
    "messages": (
        "[2023-04-03 10:12] Ann: A => 2023-04-03\nmore => 2023-04-03\n"
        "**Bo** (2023-04-05 09:00): B => 2023-04-05\n"
        "We ship on 2023-06-01 10:00 sharp => 2023-04-05",
        Known(given="2020"),
    ),
    "a log without times": (
        "2021-06-01 Ann: A => 2021-06-01\n2021-06-09: B => 2021-06-09",
        Known(),
    ),
    "a schedule": (
        "2021-06-01: A => 2021-01-05\n2021-06-09: B => 2021-01-05",
        Known(published="2021-01-05"),
    ),
    "a phone's export shows its order": (
        "03/04/23, 10:12 - Ann: A => 2023-04-03\n25/04/23, 10:12 - Bo: B => 2023-04-25",
        Known(),
    ),
    "or does not": ("03/04/23, 10:12 - Ann: A => None", Known()),
    "records": (
        "- 1:\n  - text: A => 2023-04-03\n  - ts: 1680516000.0002\n\n"
        "- 2:\n  - timestamp: 2023-04-05T09:00:00Z\n  - text: B => 2023-04-05",
        Known(),
    ),
    "another language": ("## 3 kwietnia 2023\nA => 2023-04-03", Known(languages=("pl",))),
    "a language that the text shows": (
        "## 3. März 2023\nDas ist für die Sitzung, und wir sind nicht fertig => 2023-03-03",
        Known(),
    ),
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("case", CASES)
def test_each_line_has_its_date(case, ending):
    text, known = CASES[case]
    spans = dated_spans(re.sub(" => .*", "", text).replace("\n", ending), known)
    wanted = {n: t.partition(" => ")[2] for n, t in enumerate(text.split("\n"), 1) if "=>" in t}
    found = {n: [dates for line, dates in spans if line <= n][-1] for n in wanted}
    assert {n: dates[0] if dates else "None" for n, dates in found.items()} == wanted


PIECES = [
    *("\n", "\n\n", "\n# ", "\n## ", "\n===\n", "---\n", "\n- 1:\n", "  - ts: ", "\nDate: ", " "),
    *("2023-04-03", "2023-00-05", "0000", "2023", "03/04/2023", "31/12/23, ", "10:12", "٢٠٢٣"),
    *("July", "December 31", "February 29", "4月", "İ", "Ann: ", "**", "```", "1680516000"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25), st.sampled_from(PIECES))
def test_any_text_gives_ordered_spans_of_real_dates(pieces, name):
    spans = dated_spans("".join(pieces), Known(paths=(f"2023/{name}/{name}.md",)))
    lines = [line for line, _ in spans]
    assert lines[0] == 0 and lines == sorted(set(lines))
    assert all(parse_period(date) == date for _, dates in spans for date in dates)
