import pytest


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = ", "cannot be read"),
        ("format = 2", "Upgrade wikiagent"),
        ('format = "one"', "format must be a whole number"),
        ('languages = "en"', "languages must be a list"),
        ("[acess]", "acess is not a setting"),
        ('[layout]\npages = "../elsewhere"', "layout.pages must be a path inside the vault"),
        ('[layout]\nlog = ".git/config.md"', "layout.log must be a path inside the vault"),
        ('[types]\nmeeting = "/tmp"', "types.meeting must be a path inside the vault"),
        ('[lint]\nstale_days = { project = "soon" }', "lint.stale_days.project must be a whole"),
    ],
)
def test_a_mistake_is_named_by_file_and_key(wiki, text, cause):
    wiki.write("wiki.toml", text)
    message = wiki.json("status", code=2)["error"]["message"]
    assert "wiki.toml" in message and cause in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_saved_by_notepad_are_read(wiki, encoding):
    wiki.write("wiki.toml", 'format = 1\r\n[types]\r\nmeeting = "meetings"\r\n'.encode(encoding))
    saved = wiki.json("save", "Agreed.", "--to", "Kick-off", "--type", "meeting")
    assert saved["path"] == "wiki/meetings/Kick-off.md"
