from hypothesis import given
from hypothesis import strategies as st

from wikiagent.markdown.passages import PASSAGE_SIZE, passages, sentences
from wikiagent.text.words import Analyser, fold, spans, split

PARTS = [
    "# Head",
    "word " * 90,
    "Short. Two!",
    "\n",
    "\n\n",
    "\r\n",
    "```",
    "===",
    "\n\f",
    "- a",
    "数据。",
    "x" * 900,
]


@given(st.lists(st.sampled_from(PARTS), max_size=25).map("".join))
def test_passages_are_exact_slices_that_leave_nothing_out(text):
    found = passages(text)
    for passage in found:
        assert len(passage.text) <= 2 * PASSAGE_SIZE
        first_line, *_ = passage.text.split("\n")
        assert first_line in text.split("\n")[passage.line - 1]
        assert passage.text in text
    assert "".join("".join(p.text for p in found).split()) == "".join(text.split())


def test_a_heading_starts_a_passage_unless_it_is_code():
    text = "---\na: b\n---\n# One\n\n```\n# comment\n```\n\nTwo\n===\n\nBody.\n\n\fNext page."
    assert [(p.line, p.heading) for p in passages(text)] == [(4, "One"), (10, "Two"), (15, "Two")]


def test_sentences_survive_abbreviations_and_version_numbers():
    text = "Dr. Nowak chose Python 3.10, e.g. for typing. It\nworks!\n- An item\n- 好。对"
    assert [(s.line, s.text) for s in sentences(text)] == [
        (1, "Dr. Nowak chose Python 3.10, e.g. for typing."),
        (1, "It\nworks!"),
        (3, "- An item"),
        (4, "- 好。"),
        (4, "对"),
    ]


def test_words_in_many_scripts():
    assert split("C++ and snake_case, ＡＢＣ") == ["c++", "and", "snake", "case", "abc"]
    assert split("हिन्दी भाषा") == ["हिन्दी", "भाषा"]
    assert split("用SQL数据") == ["用", "sql", "数", "数据", "据"]
    assert split("Cafe\u0301") == split("CAFÉ")
    analyser = Analyser(["en"])
    assert analyser.terms("резервные копии") == analyser.terms("резервной копией")
    assert analyser.query_terms("What are the backups?") == ["backup"]


@given(st.text("aBż я—+#_1.\n", max_size=20))
def test_the_quick_way_to_split_agrees_with_the_places_of_words(text):
    assert split(text) == [fold(text[start:end]) for start, end in spans(text)]


def test_prose_between_two_rules_is_not_taken_for_frontmatter():
    assert "zebra" in passages("---\n\nA zebra.\n\n---\nRest.\n")[0].text
    assert [p.text for p in passages("---\nkind: zebra\n---\nRest.\n")] == ["Rest."]
    assert [p.text for p in passages("---\n---\nRest.\n")] == ["Rest."]
