"""Escaping, sections and dates."""

import html
import random
import re
from datetime import date

import pytest
from markdown_it import MarkdownIt

from wikiagent.markdown.escape import blockquote, inline, one_line, printable, unescape
from wikiagent.markdown.scan import code_spans, scan
from wikiagent.markdown.sections import append, generated, sections, with_generated
from wikiagent.text.dates import parse_date


def test_escaped_text_shows_as_it_was_and_does_nothing():
    rng, parser = random.Random(1), MarkdownIt("commonmark").enable("strikethrough")
    pieces = [*"ab1é []()<>!#*_`$|\\%=~:&;^-+.", "[[x]]", "<%", "<b>", "&lt;", "1. ", "---", " #t"]
    for _ in range(4000):
        text = " ".join("".join(rng.choices(pieces, k=rng.randint(1, 7))).split()) or "a"
        line = inline(text)
        shown = re.fullmatch(r"<p>([^<]*)</p>\n", parser.render(line))
        assert shown and html.unescape(shown[1]) == unescape(line) == text, line
        assert not re.search(r"<%|%%|::|==|(?:^|\s)#t", line), line
        assert scan(line)[1:] == ([], [], [], []) and not code_spans(line), line


def test_ordinary_prose_needs_no_escapes():
    prose = "C# and snake_case (v2.1) cost 5% less: a < b, R&D #42, C:\\Users, 数据库!"
    assert inline(prose) == prose


def test_control_codes_go():
    assert printable("\x1b[31mred\x1b[0m\x07\u202e\r\n\ttab") == "red\n\ttab"
    assert blockquote("## [2026] x\r\n\r\n    `= y`") == "> \\## \\[2026\\] x\n>\n> \\`= y\\`"


def test_one_line_cuts_at_a_word():
    assert one_line("alpha  beta,\ngamma delta", 14) == "alpha beta…"
    assert one_line("数" * 20, 5) == "数数数数…"


PAGE = "---\na: b\n---\n# T\n\n## Notes\n\n- one\n\n### Deep\n\n```\n## Code\n```\n\nEnd\n---\nlast"


def test_sections_hold_their_subsections():
    assert [(each.title, PAGE[each.body_start : each.end]) for each in sections(PAGE)[1:]] == [
        ("Notes", "\n- one\n\n### Deep\n\n```\n## Code\n```\n\n"),
        ("Deep", "\n```\n## Code\n```\n\n"),
        ("End", "last"),
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_append_only_adds(newline):
    def added(heading, addition):
        return append(PAGE.replace("\n", newline), heading, addition).split(newline)

    assert added("notes", "- two") == PAGE.replace("- one\n", "- one\n- two\n").split("\n")
    assert added("Code", "x") == f"{PAGE}\n\n## Code\n\nx\n".split("\n")
    assert added(None, "x") == f"{PAGE}\n\nx\n".split("\n")


def test_an_open_fence_does_not_swallow_an_addition():
    assert append("````\ncode", None, "[[x]]") == "````\ncode\n````\n\n[[x]]\n"


def test_generated_text_replaces_only_itself():
    sample = "```\n<!-- wiki:list -->\nsample\n<!-- /wiki:list -->\n```\n"
    assert generated(sample, "list") is None
    first = with_generated(sample, "list", "- a") + "\nMine.\n"
    assert generated(first, "list") == "- a"
    assert with_generated(first, "list", "- b") == first.replace("- a", "- b")


def test_a_lost_closing_marker_costs_no_text():
    text = with_generated("<!-- wiki:list -->\nMine.\n", "list", "- a")
    assert "Mine." in with_generated(text, "list", "- b")


@pytest.mark.parametrize(
    "text",
    [
        *["2026-03-14", "2026-3-14", "2026/03/14", "20260314", "2026-03-14T09:12:00Z"],
        *["2026-03-14 09:12", "14.03.2026", "14/03/2026", "03/14/2026", "March 14th, 2026"],
        *["Sat, 14 Mar 2026 09:12:00 GMT", "14-Mar-2026", "2026年3月14日", "[[2026-03-14]]"],
    ],
)
def test_spellings_of_a_date(text):
    assert parse_date(text) == date(2026, 3, 14)


@pytest.mark.parametrize(
    "text",
    ["", "YYYY-MM-DD", "$(date +%Y-%m-%d)", "03/04/2026", "2026-02-30", "2026", "1 Foo 2026"],
)
def test_not_one_date(text):
    assert parse_date(text) is None
