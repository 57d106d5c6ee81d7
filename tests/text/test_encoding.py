import random

import pytest

from wikiagent.errors import WikiError
from wikiagent.text.encoding import decode, encode_like

SAVED = [
    ("cp1250", "Kopie zapasowe są w piwnicy, a klucz ma Michał.\n"),
    ("cp1250", "Zażółć gęślą jaźń"),
    ("cp1250", "Příliš žluťoučký kůň úpěl ďábelské ódy."),
    ("cp1251", "Резервные копии хранятся 30 дней.\r\n"),
    ("cp1251", "Привет, мир"),
    ("cp1252", "It’s “fine” – café, 5 €"),
    ("cp1252", "Grüße aus Köln"),
    ("cp1252", "café"),
    ("cp932", "名前,住所\n髙橋,東京\n"),
    ("cp932", "会議は明日です。"),
    ("iso2022_jp", "会議は明日です。\n"),
    ("gbk", "数据库每天备份一次。"),
    ("utf-16-le", "# Hi\n"),
    ("utf-16-be", "Привет, мир 🐝\n"),
    ("utf-16-le", "数据库，一天一次。\n"),
    ("utf-32-le", "Żubr\n"),
    ("utf-16", "Żubr\r\n"),
    ("utf-8-sig", "Żubr"),
    ("utf-8", "\x1b[31mred\x1b[0m é"),
]


@pytest.mark.parametrize(("codec", "text"), SAVED)
def test_text_is_read_and_written_back_as_it_was_saved(codec, text):
    data = text.encode(codec)
    assert decode(data) == text
    if "髙" not in text:
        assert encode_like(text + "!", data) == (text + "!").encode(codec)


def test_an_accent_far_into_a_file_is_still_read():
    text = "Plain words here.\n" * 20_000 + "Резервные копии хранятся 30 дней.\n"
    assert decode(text.encode("cp1251")) == text


def test_one_damaged_byte_does_not_garble_the_rest():
    with pytest.raises(WikiError, match="damaged or cut off at line 2"):
        decode("Привет\nмир".encode()[:-1])


def test_an_edit_that_the_encoding_cannot_hold_is_refused():
    with pytest.raises(WikiError, match="lacks '数'"):
        encode_like("数", "Привет, мир".encode("cp1251"))


def test_random_bytes_are_binary():
    chance = random.Random(1)
    for data in [chance.randbytes(size) for size in (200, 256, 1024) * 50] + [bytes(64)]:
        with pytest.raises(WikiError, match="binary"):
            decode(data)
