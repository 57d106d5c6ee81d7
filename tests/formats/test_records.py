"""Tables, JSON, notebooks, e-mail, captions and speech."""

import io
import json
import os
import wave
from email.message import EmailMessage

import pytest

from wikiagent.errors import WikiError
from wikiagent.formats import extract

TABLE = "| Name | Kg |\n| --- | --- |\n| Lee, Ann | 1,50 |\n| a\\|b c | 007 |\n"


@pytest.mark.parametrize(
    "text",
    [
        'Name,Kg\n"Lee, Ann","1,50"\n"a|b\nc",007',
        "Name;Kg;\r\nLee, Ann;1,50;\r\n;;\r\na|b c;007;\r\n",
        "sep=;\nName;Kg\nLee, Ann;1,50\na|b c;007\n",
        "Name\tKg\nLee, Ann\t1,50\n\na|b c\t007\n",
    ],
)
def test_a_table_reads_the_same_whatever_its_separator(text):
    document = extract(text.encode(), "a.csv")
    assert (document.text, document.summary) == (TABLE, "A table of 2 rows: Name, Kg")


def test_a_title_above_a_table_is_not_its_header():
    assert extract(b"Hives, 2024\n\na;b\n1;2\n", "a.csv").text.startswith("Hives, 2024\n\n| a | b")


@pytest.mark.parametrize(
    "name, data, rows",
    [
        ("a.csv", "Hive,\nNorth,4\n", ["Hive | ", "North | 4"]),
        ("a.csv", ",Kg,,Frames,\nHive,May,June,May,June\nN,1,2,3,4\n",
         [" | Kg |  | Frames | ", "Hive | May | June | May | June", "N | 1 | 2 | 3 | 4"]),
        ("a.html", "<table><tr><th rowspan=2>Hive<th>Kg<th>Kg<tr><th>May<th>June"
         "<tr><td rowspan=2>North<td>4<td>9<tr><td>5<td>8</table>",
         ["Hive | Kg | Kg", "Hive | May | June", "North | 4 | 9", "North | 5 | 8"]),
    ],
)  # fmt: skip
def test_each_cell_stays_under_its_header(name, data, rows):
    header, _, *body = extract(data.encode(), name).text.splitlines()
    assert [header, *body] == [f"| {row} |" for row in rows]


def test_json_is_an_outline_with_values_as_written():
    text = r'{"title":"Caf\u00e9", "v":1.10,"v":2,"hives":[{"ok":true},null],"x":"\ud800"}'
    document = extract(text.encode(), "a.json")
    assert document.title == "Café"
    assert document.text == (
        "- title: Café\n- v: 1.10\n- v: 2\n- hives:\n  - 1:\n    - ok: true\n  - null\n"
        "\n- x: \ufffd\n"
    )
    assert extract(b'{"a": 1}\n{"a": 2}\n', "a.jsonl").summary == "A list of 2 records: a"


def test_json_with_comments_is_kept_as_written():
    text = '// why\n{"url": "https://example.org", /* soon */ "a": [1,],\n}\n'
    assert extract(text.encode(), "a.json").text == text


def test_a_notebook_keeps_prose_code_and_what_was_printed():
    outputs = [{"text": ["1%\r\x1b[1m100%\n"]}, {"data": {"image/png": "AAAA"}}]
    cells = [
        {"cell_type": "markdown", "source": ["# Yield"]},
        {"cell_type": "code", "source": "run()", "outputs": outputs},
    ]
    notebook = {"cells": cells, "metadata": {"language_info": {"name": "python"}}}
    document = extract(json.dumps(notebook).encode(), "a.ipynb")
    assert document.title == "Yield"
    assert document.text == "# Yield\n\n```python\nrun()\n```\n\n```output\n100%\n```\n"


def letter():
    message = EmailMessage()
    message["From"], message["To"] = "Łucja Żak <l@example.org>", "bo@example.org"
    message["Subject"], message["Date"] = "Miód", "Mon, 04 Mar 2024 23:30:00 -0800"
    message.set_content("<p>Zażółć</p>", subtype="html", charset="iso-8859-2", cte="base64")
    message.add_attachment(b"%PDF", "application", "pdf", filename="bill.pdf")
    return message.as_bytes()


def test_an_email_is_decoded_and_its_attachments_are_named():
    mail = extract(letter(), "a.eml")
    assert (mail.title, mail.author, mail.published) == ("Miód", "Łucja Żak", "2024-03-04")
    assert mail.text.split("\n")[mail.body.start - 1 :] == ["", "Zażółć", ""]
    assert mail.warnings == ("attachments were not read: bill.pdf",)


def test_a_mailbox_holds_every_message():
    box = (b"From l@example.org Mon Mar  4 23:30:00 2024\n" + letter() + b"\n") * 2
    assert extract(box, "a.mbox").text.count("Zażółć") == 2


TALK = "[00:00:01] Ann Lee: We ship on Friday. Note: R&D agrees.\n\n[00:01:05] Bo: 42\n"


@pytest.mark.parametrize(
    "text",
    [
        "WEBVTT\n\nNOTE made by hand\n\nid-1\n00:01.000 --> 00:02.000 align:start\n"
        "<v Ann Lee>We ship\non Friday.</v>\n\nid-2\n00:02.000 --> 00:04.000\n"
        "<v Ann Lee>Note: R&amp;D agrees.</v>\n\n01:05.000 --> 01:06.000\n<v.loud Bo>42\n",
        "1\n00:00:01,000 --> 00:00:02,000\nAnn Lee: We <i>ship</i> on Friday.\n\n"
        "2\n00:00:02,000 --> 00:00:04,000\nAnn Lee: Note: R&D agrees.\n\n"
        "3\n00:01:05,000 --> 00:01:06,000\nBo: 42\n",
    ],
)
def test_captions_become_turns_by_speaker(text):
    talk = extract(text.encode(), "a.vtt")
    assert (talk.text, talk.properties["speakers"]) == (TALK, ["Ann Lee", "Bo"])


def test_scrolling_captions_are_not_doubled():
    text = (
        "WEBVTT\n\n00:00.000 --> 00:02.000\n \nbees<00:00:01.000><c> fly</c>\n\n"
        "00:02.000 --> 00:04.000\nbees fly\nfar<00:00:03.000><c> away</c>\n"
    )
    assert extract(text.encode(), "a.vtt").text == "[00:00:00] bees fly far away\n"


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.csv", b'a,b\n1,"two\n3,4\n', "quote on line 2 is never closed"),
        ("a.json", b'{"a": [1, ', "truncated JSON"),
        ("a.json", b'{"a": 1,\n oops}', "invalid JSON at line 2"),
        ("a.json", b"[" * 100_000, "nested more than 200"),
        ("a.ipynb", b"[1]", "not a notebook"),
        ("a.eml", b"Just some words.", "no e-mail headers"),
        ("a.eml", b"Content-Type: multipart/encrypted\n\nx", "encrypted"),
        ("a.srt", b"Just some words.", "no timed captions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_records_are_refused_for_their_true_reason(name, data, words):
    with pytest.raises(WikiError, match=words):
        extract(data, name)


@pytest.fixture
def speech_model(tmp_path, monkeypatch):
    pytest.importorskip("faster_whisper")
    monkeypatch.setenv("WIKI_CONFIG_DIR", str(tmp_path))
    return lambda folder: (tmp_path / "config.toml").write_text(f"[audio]\nmodel = '{folder}'")


def silence():
    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        sound.writeframes(bytes(64000))
    return data.getvalue()


def test_bad_audio_and_a_bad_speech_model_are_told_apart(speech_model, tmp_path):
    speech_model(tmp_path)
    with pytest.raises(WikiError, match="not playable audio"):
        extract(b"not sound at all", "a.mp3")
    with pytest.raises(WikiError, match=r"could not be loaded.*\[audio\]"):
        extract(silence(), "a.wav")


def test_a_playlist_is_not_followed(speech_model, tmp_path, monkeypatch):
    speech_model(tmp_path)
    (tmp_path / "other.wav").write_bytes(silence())
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WikiError, match="not playable audio"):
        extract(b"ffconcat version 1.0\nfile other.wav\n", "a.mp3")


@pytest.mark.skipif(not os.environ.get("WIKI_TEST_WHISPER"), reason="no speech model is named")
def test_speech_is_transcribed_and_silence_is_not(speech_model, shared):
    speech_model(os.environ["WIKI_TEST_WHISPER"])
    note = extract((shared / "documents/test.mp3").read_bytes(), "note.mp3")
    assert "1, 2, 3" in note.text or "one, two, three" in note.text.lower()
    with pytest.raises(WikiError, match="no speech"):
        extract(silence(), "a.wav")
