import pytest

PAGE = "wiki/personal/memory/ola/Preferences (ola).md"


def entries(wiki, *options):
    found = wiki.json("remember", *options)["entries"]
    return [(e["kind"], e["key"], e["text"]) for e in found if e["confirmed"]]


def test_preferences_count_at_once_update_in_place_and_stay_text(wiki):
    text = "Writes [[x]]: <b>bold</b> <!-- seen once: 1 -->"
    assert wiki.json("remember", "editor", "Vim")["outcome"] == "added"
    wiki.json("remember", "c# style", text)
    assert wiki.json("remember", "Editor", "Helix")["outcome"] == "updated"
    assert wiki.json("remember", "Editor", "Helix")["outcome"] == "unchanged"
    assert entries(wiki) == [("preference", "Editor", "Helix"), ("preference", "c# style", text)]
    assert entries(wiki, "--actor", "jan") == []
    assert wiki.json("lint")["findings"] == []


def test_a_habit_needs_two_conversations(wiki, monkeypatch):
    def observe(session, text):
        monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", session)
        return wiki.json("remember", "review", text, "--kind", "profile")["outcome"]

    assert [observe("a", "Reads diffs."), observe("a", "Reads diffs.")] == ["observed"] * 2
    assert entries(wiki) == []
    assert [observe("b", "Reads diffs."), observe("b", "Reads each diff.")] == ["added", "updated"]
    assert entries(wiki) == [("profile", "review", "Reads each diff.")]


def test_kinds_that_disagree_are_shown_until_one_is_forgotten(wiki):
    wiki.json("remember", "length", "Likes long answers.")
    said = wiki("remember", "length", "Answer briefly.", "--kind", "manner").out
    assert "Likes long answers." in said
    assert "Ask the user" in said
    assert wiki.json("remember")["disputed"] == ["length"]
    wiki.json("remember", "length", "--forget", "--kind", "preference")
    assert wiki.json("remember")["disputed"] == []
    assert entries(wiki) == [("manner", "length", "Answer briefly.")]


def test_what_a_person_typed_is_read_and_kept(wiki):
    wiki.json("remember", "editor", "Vim")
    typed = wiki.read(PAGE).replace("tags: []", "tags:\n- mine") + "* Tea, no sugar\n\nA remark.\n"
    wiki.write(PAGE, typed.replace("\n", "\r\n"))
    wiki.json("remember", "editor", "Helix")
    assert wiki.read(PAGE) == typed.replace("Vim", "Helix").replace("\n", "\r\n")
    assert entries(wiki) == [("preference", "editor", "Helix"), ("preference", "", "Tea, no sugar")]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["mood", "Seems impatient.", "--kind", "profile"], "guess"),
        (["a: b", "Text."], "bad-key"),
        (["editor", " "], "usage"),
        (["editor"], "usage"),
        (["editor", "Vim", "--kind", "secret"], "usage"),
        (["editor", "--forget"], "not-found"),
        (["token", "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"], "secret"),
    ],
)
def test_a_bad_entry_writes_nothing(wiki, arguments, code):
    before = wiki.files()
    assert wiki.json("remember", *arguments, code=2)["error"]["code"] == code
    assert wiki.files() == before
