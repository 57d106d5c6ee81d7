import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikiagent.merging import has_conflict, merge

PAGE = """---
type: topic  # as Ola wants it
summary: Copies
created: 2026-01-01
updated: 2026-01-01
tags: [old, kept]
---
# Backups

They run at night.

## Evidence

- One.
"""


def test_lists_dates_and_added_lines_merge_and_the_rest_stays_as_written():
    ours = PAGE.replace("[old, kept]", "[old, kept, a]").replace(
        "d: 2026-01-01\nt", "d: 2026-03-01\nt"
    )
    theirs = PAGE.replace("[old, kept]", "[kept, b]").replace(
        "d: 2026-01-01\nt", "d: 2026-02-01\nt"
    )
    merged = merge(PAGE, ours + "- Ours.\n- Both.\n", theirs + "- Both.\n- Theirs.\n")
    expected = ours.replace("[old, kept, a]", "[kept, a, b]") + "- Ours.\n- Both.\n- Theirs.\n"
    assert merged == (expected, True)


def test_a_section_that_both_added_is_one_section():
    merged = merge(PAGE, PAGE + "\n## Open\n\n- A.\n", PAGE + "\nMore.\n\n## Open\n\n- B.\n")
    assert merged == (PAGE + "\nMore.\n\n## Open\n\n- A.\n- B.\n", True)


def test_code_blocks_that_both_added_stay_whole():
    first, second = (f"\n```sh\n# {name}\n\nset -e\n```\n" for name in "ab")
    assert merge(PAGE, PAGE + first, PAGE + second) == (PAGE + first + second, True)


def test_an_edit_next_to_an_addition_is_no_clash():
    merged = merge(PAGE, PAGE.replace("- One.", "- Uno."), PAGE + "- Two.\n")
    assert merged == (PAGE.replace("- One.", "- Uno.\n- Two."), True)


@pytest.mark.parametrize("old", ["at night", "Copies"])
def test_two_rewordings_clash_and_both_are_kept(old):
    text, clean = merge(PAGE, PAGE.replace(old, "at 02h"), PAGE.replace(old, "at 04h"))
    assert not clean and has_conflict(text)
    assert "at 02h" in text and "at 04h" in text


def test_a_deletion_clashes_with_an_edit_of_that_line():
    assert not merge(PAGE, PAGE.replace("- One.\n", ""), PAGE.replace("One", "Uno")).clean


def test_a_page_that_both_made_keeps_both_summaries():
    ours, theirs = (f"---\nsummary: {s}\n---\n# X\n\n{s[0]}.\n" for s in ("Apples", "Bees"))
    assert merge("", ours, theirs) == ("---\nsummary: Apples\n---\n# X\n\nA.\n\nB.\n\nBees\n", True)


def test_the_driver_keeps_our_encoding_and_line_ends(wiki, tmp_path):
    texts = {"base": PAGE, "ours": PAGE + "- Zażółć.\n", "theirs": PAGE + "- 数据库 🙂\n"}
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    (tmp_path / "theirs").write_bytes(texts["theirs"].encode("utf-8-sig"))
    assert wiki("merge-driver", *(tmp_path / name for name in texts)).code == 0
    expected = (texts["ours"] + "- 数据库 🙂\n").replace("\n", "\r\n").encode("utf-16")
    assert (tmp_path / "ours").read_bytes() == expected


_SHAPES = st.sampled_from(["{}", "- {}", "## {}", "> {}", "  {}", "", "```", "## Same"])
_EDITS = st.lists(
    st.tuples(st.integers(0, 9), st.integers(0, 2), st.lists(_SHAPES, max_size=3)), max_size=3
)


@given(_EDITS, _EDITS)
def test_no_new_line_is_ever_lost(ours, theirs):
    base = [f"base{n}" if n % 3 else "" for n in range(8)]

    def edited(side, edits):
        lines = list(base)
        for n, (at, removed, shapes) in enumerate(edits):
            lines[at : at + removed] = [s.format(f"{side}{n}.{k}") for k, s in enumerate(shapes)]
        return lines

    sides = [edited("ours", ours), edited("theirs", theirs)]
    text, clean = merge(*("".join(f"{x}\n" for x in lines) for lines in (base, *sides)))
    merged = text.split("\n")
    assert clean != has_conflict(text)
    for line in {*sides[0], *sides[1]} - {"", "```", "## Same"}:
        if line not in base:
            assert merged.count(line) == 1
        elif all(line in side for side in sides):
            assert line in merged


@pytest.mark.parametrize(
    "addition",
    [
        "## {0}\n\n### Notes\n\nOn {0}.\n",
        "{0}:\n\n- call Bob\n",
        "| {0} | n |\n|---|---|\n| a | 1 |\n",
        "%%\n\n## Aside\n\nOn {0}.\n\n%%\n",
        "$$\n\n{0}\n\n$$\n",
    ],
)
def test_two_additions_of_one_shape_both_stay_whole(addition):
    ours, theirs = (f"\n{addition.format(day)}" for day in ("Monday", "Tuesday"))

    assert merge("Days.\n", f"Days.\n{ours}", f"Days.\n{theirs}") == (
        f"Days.\n{ours}{theirs}",
        True,
    )


def test_an_addition_stays_in_its_table_and_its_section():
    base = "## A\n\n| n |\n|---|\n| 1 |\n"

    merged = merge(base, f"{base}| 2 |\n\nSo far.\n\n## B\n", f"{base}| 3 |\n\n### More of A\n")

    assert merged.text == f"{base}| 2 |\n| 3 |\n\nSo far.\n\n### More of A\n\n## B\n"
