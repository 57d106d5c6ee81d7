"""Links as words, citations, fences and sentence ends: what many modules share."""

import pytest

from wikiagent.markdown import citations
from wikiagent.markdown.fences import without_fenced_code
from wikiagent.markdown.links import links_to_words, wikilink_targets
from wikiagent.markdown.passages import ends_sentence, sentences


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("See [[Plan]] and [[Plan|the plan]].", "See Plan and the plan."),
        ("![[chart.png]]", "chart.png"),
        ("![[chart.png|300x200]]", "chart.png"),
        ("[[Budget|2026]]", "2026"),
        ("[[Plan [v2] notes]]", "Plan [v2] notes"),
        (r"| [[Plan\|the plan]] |", "| the plan |"),
        ("[Go](https://example.org/Go_(game)) is old", "Go is old"),
        ("[![build](badge.svg)](ci.md)", "build"),
        (r"a[0] (first), \[not](a link), [[open", r"a[0] (first), \[not](a link), [[open"),
    ],
)
def test_a_link_becomes_its_words(text, words):
    assert links_to_words(text) == words


def test_targets_have_no_anchor_or_label():
    assert wikilink_targets("[[A#Top|a]], ![[Plan [v2] notes]]") == ["A", "Plan [v2] notes"]


@pytest.mark.parametrize(
    "citation",
    [
        "[[Runbook]], line 12",
        "[[Plan [v2] notes|Plan (old)]], line 12",
        "[[Slides]], page 3, line 12",
        "[[Paper]], [[paper.pdf#page=3|page 3]], line 12",
    ],
)
def test_every_form_of_citation_is_found(citation):
    line = citations.cited_line("73e66234", "It is slow.", citation)
    own = f"- It is slow. ({citation})"
    assert citations.without_marked_citations(line) == "- It is slow."
    assert citations.without_marked_citations(own) == own
    assert citations.without_citations(own) == "- It is slow."
    assert citations.without_cited_places(own) == "- It is slow. ()"
    assert citations.before_citation(line) == "- It is slow."


@pytest.mark.parametrize(
    ("text", "prose"),
    [
        ("a\n```py\ncode\n```\nb", "a b"),
        ("a\r\n  ~~~ py\r\ncode\r\n  ~~~~\r\nb", "a b"),
        ("````\n```\ncode\n```\n````\nb", "b"),
        ("```\n```py\n~~~\ncode\n```\nb", "b"),
        ("```inline``` a\nb", "```inline``` a b"),
        ("a\n```\nnever closed", "a"),
    ],
)
def test_fences_open_and_close_as_in_commonmark(text, prose):
    assert without_fenced_code(text).split() == prose.split()


@pytest.mark.parametrize("text", ["Done.", 'He said "no!"', "**Why?**", "好。", "「好！」", "हाँ।"])
def test_the_end_of_a_sentence_is_where_a_text_is_cut(text):
    assert ends_sentence(text)
    assert sentences(f"{text} Next")[0].text == text


@pytest.mark.parametrize("text", ["", "We will:", "version 3.1", "(aside)"])
def test_other_punctuation_ends_no_sentence(text):
    assert not ends_sentence(text)
