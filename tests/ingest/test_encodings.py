import pytest

POLISH = "Kopie zapasowe są w piwnicy, a klucz ma Michał.\n"
MAIL = "From: a@example.com\nSubject: Kopie\n\n"


def one(wiki, *arguments, **options):
    [source] = wiki.json("ingest", *arguments, **options)["sources"]
    return source


@pytest.mark.parametrize(
    ("name", "start"), [("a.txt", ""), ("a.csv", "x,y\n"), ("a.html", "<p>"), ("a.eml", MAIL)]
)
def test_a_guess_is_reported_and_can_be_overridden(wiki, file, name, start):
    guessed = one(wiki, file(name, (start + POLISH).encode("cp1250")), "--dry-run")
    assert "guessed as cp1250" in guessed["warnings"][0]
    chosen = one(wiki, file(name, (start + POLISH).encode("cp852")), "--encoding", "IBM852")
    assert chosen["warnings"] == [] and "klucz ma Michał" in wiki.read(chosen["text"])


def test_a_wrong_guess_is_mended_as_its_note_says(wiki, file):
    name = file("a.txt", POLISH.encode("cp852"))
    wrong = one(wiki, name)
    assert wiki.read(wrong["text"]) != POLISH and "`wiki remove`" in wrong["warnings"][0]
    assert "keeps its text" in one(wiki, name, "--encoding", "cp852")["warnings"][0]
    wiki.json("remove", wrong["page"])
    assert wiki.read(one(wiki, name, "--encoding", "cp852")["text"]) == POLISH


def test_the_option_outranks_a_declared_charset_but_not_utf8(wiki, file):
    page = f'<meta charset="latin1"><p>{POLISH}'.encode("cp1250")
    assert POLISH in wiki.read(one(wiki, file("a.html", page), "--encoding", "cp1250")["text"])
    source = one(wiki, file("b.txt", POLISH), "--encoding", "cp1250")
    assert wiki.read(source["text"]) == POLISH
    assert source["warnings"] == ["it is utf-8 text, so --encoding was not used"]


def test_a_declared_charset_is_no_guess(wiki, file):
    page = f'<meta charset="iso-8859-2"><p>{POLISH}'.encode("iso8859-2")
    assert one(wiki, file("a.html", page))["warnings"] == []


def test_an_unknown_name_and_bytes_that_do_not_fit_are_refused(wiki, file):
    name, before = file("a.txt", f"Title\n{POLISH}".encode("cp1250")), wiki.files()
    for unknown in ("klingon", "zip", ""):
        assert "is not a known encoding" in wiki("ingest", name, "--encoding", unknown).err
    error = one(wiki, name, "--encoding", "utf-8", code=1)["error"]
    assert "not utf-8 text" in error and "line 2" in error
    assert wiki.files() == before
