"""Markup goes, and words stay."""

import pytest

from wikiagent.formats.plain import strip_markup
from wikiagent.sources.statements import plain


@pytest.mark.parametrize("read", [plain, strip_markup])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ask `puppet.<domain>` first.", "Ask puppet.<domain> first."),
        ("Run `git switch <branch>` first.", "Run git switch <branch> first."),
        ("It returns `Vec<u8>` now.", "It returns Vec<u8> now."),
        ("Read `the guide <https://example.org>`_ first.", "Read the guide first."),
        ("Read :ref:`the guide <guide>` first.", "Read the guide first."),
        ("Call :py:func:`open <io.open>` first.", "Call open first."),
    ],
)
def test_a_placeholder_in_code_is_no_link_target(read, text, words):
    assert read(text) == words
