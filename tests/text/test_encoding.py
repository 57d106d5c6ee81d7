import random

import pytest

from wikiagent.errors import WikiError
from wikiagent.text.encoding import decode, encode_like, read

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


@pytest.mark.parametrize(
    ("declared", "codec", "guessed"),
    [("latin1", "cp1252", False), ("koi8-r", "koi8-r", False)]
    + [(wrong, "cp1251", True) for wrong in ("", "utf-16", "zip", "no-such", "iso2022_jp")],
)
def test_a_declared_charset_counts_if_it_is_known_and_fits(declared, codec, guessed):
    found = read("Резервные копии хранятся 30 дней.".encode("cp1251"), declared=declared)
    assert (found.codec, found.guessed) == (codec, guessed)


def test_an_edit_is_read_back_as_written_or_refused():
    original, refused = "Grüße aus Köln".encode("cp1252"), 0
    for added in ("é", " für Jürgen", " ÏðèâåòìèðÐåçåðâíûå êîïèè õðàíÿòñÿ" * 3):
        try:
            data = encode_like(decode(original) + added, original)
        except WikiError as error:
            refused += "would be misread" in error.message
        else:
            assert decode(data) == "Grüße aus Köln" + added
    assert refused == 1


def test_text_that_is_cut_off_is_refused_with_the_line():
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
