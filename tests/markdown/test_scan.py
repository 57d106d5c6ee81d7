"""The scanner, on chosen pages and against markdown-it-py on random ones."""

import json
import random
import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from wikiagent.markdown.links import parse_link
from wikiagent.markdown.scan import code_spans, scan, scan_canvas


def targets(text):
    return [link.target for link in scan(text).links]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[a]b]] [[a [[b]] c]] [[[d]]]", ["a]b", "b", "d"]),
        ("[[a\nb]] [[]] [[ ]] [[|x]]", []),
        (r"\[[a]] \\[[b]]", ["b"]),
        ("[[$AAPL]] and [[$MSFT]]", ["$AAPL", "$MSFT"]),
        ("It costs $5/[[month]]/$60 a year.", ["month"]),
        ("$$\na = [[1]]\n\n- [[2]]\n$$\n\n[[after]]", ["after"]),
        ("> $$\n> a\n>\n> [[1]]\n> $$\n> [[after]]", ["after"]),
        ("so $$\na\n$$\n\n[[between]]\n\n$$\nb\n$$", ["between"]),
        ("- [[Cafe]] $$\n- [[Bar]] $$", ["Cafe", "Bar"]),
        ("```sh\n$$\n```\n[[between]]\n```sh\n$$\n```", ["between"]),
        ("Type `[[` then `]]` for [[one]].", ["one"]),
        ("<div>\n[[a]]\n</div>\n\n<b>[[b]]</b> <a href='[[c]]'>", ["b"]),
        ("```[[info]]\n```", []),
        (
            "[a](b_(c).md) [d](e.md 'title') [f](g%2520.md) [h](i+j.md)",
            ["b_(c).md", "e.md", "g%20.md", "i+j.md"],
        ),
        ("[a](//host/x) [b](obsidian://open) [c]()", []),
        ("\ufdd00; &#xFDD0;99; `[[a]]` \ud800 [[b]]", ["b"]),
    ],
)
def test_what_is_a_link(text, expected):
    assert targets(text) == expected


def test_a_link_knows_its_exact_place():
    text = '---\r\né: ["[[a]]"]\r\n---\r\n😀 ![[b#c|d]]\r\n[![e](f.png) [g]](<h i.md#J>)\r\n'
    assert [(text[link.start : link.end], link.line, link.prop) for link in scan(text).links] == [
        ("[[a]]", 2, "é"),
        ("![[b#c|d]]", 4, ""),
        ("![e](f.png)", 5, ""),
        ("[![e](f.png) [g]](<h i.md#J>)", 5, ""),
    ]


def test_a_bare_bar_splits_a_link_only_in_a_table():
    page = scan("[[a|b]]\n\n| x | y |\n|---|---|\n| [[c\\|d]] | z |\n| [[e|f]] | z |\n")
    assert [(link.target, link.label) for link in page.links] == [("a", "b"), ("c", "d")]
    assert page.split_links == [6]


def test_headings_and_block_ids():
    page = scan(
        "# One #\n\nTwo *b*\n---\n> ### C#\n\n#tag\n\na ^x\nb ^y\n\n- [[c]]^z\n  - d\n\n2^n"
    )
    assert page.headings == [(1, "One", 1), (2, "Two *b*", 3), (3, "C#", 5)]
    assert page.blocks == ["y", "z"]


def test_code_spans_count_characters():
    text = "---\na: `b`\n---\né `c` $d$\n\n```\n😀\n```\n\n$$\ne\n\nf\n$$\n"
    assert [text[a:b] for a, b in code_spans(text)] == [
        "`c`",
        "$d$",
        "```\n😀\n```",
        "$$\ne\n\nf\n$$",
    ]


def test_canvas_cards():
    nodes = [
        {"type": "file", "file": "wiki/a b.md"},
        {"type": "text", "text": '😀\n"[[é]]" `[[x]]`'},
    ]
    text = json.dumps({"nodes": nodes}, indent=1)
    assert [(link.target, text[link.start : link.end]) for link in scan_canvas(text)] == [
        ("wiki/a b.md", "wiki/a b.md"),
        ("é", "[[\\u00e9]]"),
    ]
    assert scan_canvas('{"nodes": [') == []


def test_a_value_must_be_wholly_one_link():
    assert parse_link("[[a#b|c]]")[:3] == ("a", "b", "c")
    assert parse_link("[c](a%20b.md)")[:3] == ("a b.md", "", "c")
    assert not any(map(parse_link, ["[[a]] [[b]]", "see [[a]]", "[a](https://b)", "[a]", ""]))


HOSTILE = {
    "one long line": "word " * 2_000_000,
    "opening brackets": "[" * 100_000,
    "unclosed wikilinks": "[[a " * 100_000,
    "unclosed destinations": "[a](" * 100_000,
    "unclosed titles": '[a](b "' * 30_000,
    "closing brackets": "](a)" * 50_000,
    "deep quotes": ">" * 100_000,
    "deep lists": "- " * 50_000,
    "hashes": " # " * 50_000,
    "dollars": "$$ $" * 50_000,
    "backslashes": "\\" * 100_000,
    "spaces": "a" + " " * 100_000,
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_text_is_read_to_its_end(name):
    assert targets(HOSTILE[name] + "\n\n[[end]]\n")[-1:] == ["end"]


def oracle():
    """markdown-it-py, taught wikilinks in the plainest way."""

    def wikilink(state, silent):
        match = re.compile(r"\[\[(\w+)(?:\|\w+)?\]\]").match(state.src, state.pos, state.posMax)
        if match and not silent:
            state.push("wikilink", "", 0).content = match[1]
        if match:
            state.pos = match.end()
        return bool(match)

    parser = MarkdownIt("commonmark").enable("table")
    parser.inline.ruler.before("link", "wikilink", wikilink)
    return parser


PREFIXES = ["", "", "", "", "> ", "- ", "1. ", "  ", "    ", "\t", "# ", "### ", "> - ", "> ## "]
LINES = ["", "", "", "```", "~~~", "````py", "---", "===", "<div>", "</div>", "<!--", "-->"]
INLINE = [
    *["[[N]]", "[[N]]", "![[N]]", "[[N|label]]", "[t](N.md)", "![t](<N é.png>)", "[t [u]](N 'v')"],
    *["`[[N]]`", "`", "``", "\\[[N]]", "<!-- [[N]] -->", "<b>", "**[[N]]**", "[t](https://x/N)"],
    *["word", "слово", "😀", "*", "#", "&amp;", "[t](N b.md)"],
]


def random_page(rng):
    lines = []
    for _ in range(rng.randint(1, 10)):
        if rng.random() < 0.07:
            cells = [rng.choice(["[[N]]", "[[N\\|l]]", "`[[N]]`", "[t](N)", "x"]) for _ in "ab"]
            lines += ["", "| a | b |", "|---|---|", "| {} | {} |".format(*cells), ""]
        elif rng.random() < 0.35:
            lines.append(rng.choice(LINES))
        else:
            lines.append(rng.choice(PREFIXES) + " ".join(rng.choices(INLINE, k=rng.randint(1, 4))))
    return re.sub("N", lambda match: f"n{match.start()}", "\n".join(["Start", "", *lines, ""]))


def oracle_scan(parser, text):
    links, headings = [], []
    for token in parser.parse(text):
        if token.type == "heading_open":
            headings.append((int(token.tag[1]), token.map[1] - (token.markup[0] != "#")))
        for child in token.children or []:
            address = child.attrs.get("href") or child.attrs.get("src")
            if child.type == "wikilink":
                links.append(child.content)
            elif address and not address.startswith("https:"):
                links.append(unquote(address))
    return links, headings


def test_random_pages_agree_with_markdown_it():
    parser, rng, seen = oracle(), random.Random(1), 0
    for _ in range(2000):
        text = random_page(rng)
        page, (links, headings) = scan(text), oracle_scan(parser, text)
        assert [link.target for link in page.links] == links, text
        lines = re.sub(r"</?\w+>|\d", "", text).split("\n")
        # Headings with no word in them cannot be linked to.
        worded = [each for each in headings if re.search(r"\w", lines[each[1] - 1])]
        found = [(each.level, each.line) for each in page.headings]
        assert set(worded) <= set(found) <= set(headings), text
        for link in page.links:
            assert parse_link(text[link.start : link.end]).target == link.target
            assert link.line == text.count("\n", 0, link.start) + 1
        seen += len(links)
    assert seen > 3000
