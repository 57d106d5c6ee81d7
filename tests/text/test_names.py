"""The same name, plurals, typing slips and the language guess."""

from itertools import product

import pytest

from wikiagent.text.languages import guess_languages, vault_languages
from wikiagent.text.names import name_key
from wikiagent.text.plurals import is_plural, singular
from wikiagent.text.typos import close_matches, one_slip_apart, slips_of
from wikiagent.vault.names import loose

SAME = [
    ("Policy", "Policies"),
    ("Kraków", "Krakow"),
    ("Łódź", "lodz"),
    ("Cache", "Caches"),
    ("API", "APIs"),
    ("The Acme Corp.", "acme"),
    ("TQ Net", "tq_net"),
    ("🙂!", "🙂"),
]
DIFFERENT = [
    ("C++", "C"),
    ("C#", "C"),
    ("1.11", "11.1"),
    ("v1.2", "v12"),
    ("iOS", "IO"),
    ("Marie", "Mary"),
    ("🙂", "🙁"),
]


@pytest.mark.parametrize(("first", "second"), SAME + DIFFERENT)
def test_the_same_name(first, second):
    assert (name_key(first) == name_key(second)) == ((first, second) in SAME)
    # The catalog holds names in their loose form.
    assert name_key(loose(first)) == name_key(first)


@pytest.mark.parametrize(
    "pair",
    ["backup backups", "policy policies", "batch batches", "box boxes", "class classes",
     "cookie cookies", "status statuses", "alias aliases", "release releases"],
)  # fmt: skip
def test_plurals(pair):
    one, many = pair.split()
    assert singular(one) == singular(many)
    assert is_plural(many, of=one)
    assert not is_plural(one, of=many)
    assert not is_plural(one, of=one)


def test_the_slips_that_search_tries_are_those_that_count_as_one():
    words = ["".join(letters) for size in range(5) for letters in product("abc", repeat=size)]
    for word in ("a", "ab", "abc", "aab"):
        assert slips_of(word, "abc") - {word} == {w for w in words if one_slip_apart(word, w)}


def test_close_matches_come_best_first():
    known = {"backups", "backup", "markup", "kiln"}
    assert close_matches("bakup", known, 3) == ["backup", "backups"]
    assert close_matches("bakup", known, 1) == ["backup"]
    assert close_matches("glaze", known, 3) == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("What is the size of the kiln, and where is it?", "en"),
        ("Der Ofen ist nicht mit der Glasur und dem Ton zu füllen", "de"),
        ("Czy to jest piec, który się nie grzeje, ale jak długo?", "pl"),
    ],
)
def test_a_question_and_a_vault_get_the_same_language(text, code):
    assert guess_languages(text) == vault_languages([text]) == [code]


def test_lint_takes_the_same_name_for_a_duplicate(wiki):
    for name in ("Policy", "Policies", "Kraków", "Krakow", "v1.2", "v12"):
        wiki.write(f"wiki/topics/{name}.md", "Some text.\n")
    findings = wiki.json("lint", "--rule", "duplicate-page")["findings"]
    assert {each["path"] for each in findings} == {"wiki/topics/Kraków.md", "wiki/topics/Policy.md"}
