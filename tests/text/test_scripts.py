"""The ranges of the scripts that put no spaces between words."""

import re

import pytest

from wikiagent.text.scripts import KANA_AND_HAN, UNSPACED, UNSPACED_OR_HANGUL


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("数据库", (True, True, True)),
        ("サーバー", (True, True, True)),
        ("人々", (True, True, True)),
        ("ภาษา", (False, True, True)),
        ("ខ្មែរ", (False, True, True)),
        ("한국어", (False, False, True)),
        ("ễ", (False, False, False)),
        ("ქართული", (False, False, False)),
        ("。", (False, False, False)),
    ],
)
def test_which_ranges_hold_a_word(word, expected):
    ranges = (KANA_AND_HAN, UNSPACED, UNSPACED_OR_HANGUL)
    assert tuple(bool(re.fullmatch(f"[{each}]+", word)) for each in ranges) == expected
