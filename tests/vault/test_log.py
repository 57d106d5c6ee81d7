import pytest

from wikiagent.vault import log


@pytest.fixture
def text(wiki):
    for name in "ABC":
        wiki.json("save", "x", "--to", name)
    return wiki.read("wiki/log.md")


def test_an_untouched_log_verifies_with_either_line_end(text):
    assert log.verify(text) == log.verify(text.replace("\n", "\r\n")) == []


@pytest.mark.parametrize(("old", "new"), [("save | B", "save | X"), ("[[B]]", "[[X]]")])
def test_an_edit_shows(text, old, new):
    [fault] = log.verify(text.replace(old, new))
    assert "edited" in fault.message


def test_a_removal_shows_even_at_the_end(wiki, text):
    *head, b, c = text.split("\n## ")
    [fault] = log.verify("\n## ".join([*head, c]))
    assert "removed" in fault.message
    assert log.lost_last_entry(wiki.root, text) is None
    assert log.lost_last_entry(wiki.root, "\n## ".join([*head, b])) == log.entries(text)[-1].op


def test_entries_by_other_hands_are_listed_in_time_order(wiki, text):
    wiki.write("wiki/log.md", text + "\n## [2019-05-01] ingest | Old\n- 2019-04-01: Older\n")
    assert [e["title"] for e in wiki.json("log")["entries"]][-2:] == ["Old", "Older"]
    assert [e["title"] for e in wiki.json("log", "--verb", "ingest")["entries"]] == ["Old"]
