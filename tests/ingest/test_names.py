import pytest

from wikiagent.operations.ingest.builtin.names import names_in
from wikiagent.sources.statements import statements

# Each sentence is tried with a use that makes a name, and with one that differs only in the
# evidence that the row is named for.
CASES = {
    "bold": ("Quasar", "The team then chose {} for the nightly work.", "Quasar", "**Quasar**"),
    "articled": ("Quasar", "The team then chose {} for the nightly work.", "Quasar", "the Quasar"),
    "numbered": ("LedgerDB", "The team then chose {} for the work.", "LedgerDB", "LedgerDB 12"),
    "dotted": ("Oslo", "The team then moved its office to {}", "Oslo for a year.", "Oslo."),
    "partial, after and": ("Wear", "They met near {} in the spring.", "Wear", "Tyne and Wear"),
    "partial, et al": ("McKay", "This was shown by {} in the spring.", "McKay", "McKay et al"),
}


def names(text):
    found = names_in("", statements(text, range(1, 2), "markdown"), ())
    # One of no strength counts only once another source shows it to be a name.
    return {name.spelling for name in found if name.strength}


@pytest.mark.parametrize(("word", "sentence", "name", "no_name"), CASES.values(), ids=CASES)
def test_the_way_a_word_is_used_decides_whether_it_is_a_name(word, sentence, name, no_name):
    assert word in names(sentence.format(name))
    assert word not in names(sentence.format(no_name))
