"""A credential is sought in all of a source's bytes, since they are what is kept."""

import base64
import io
import zipfile
import zlib

import pytest

from wikiagent.sources.credentials import credential_in

TOKEN = "ghp_" + "q7Rt2mZp9Lk4Vb8Nc3" + "Xs6Hd1Jf5Gw0YaUe2T"
PAGE = "<html><body>{}<p>Hello there.</p></body></html>"
MAIL = "From: a@example.test\nSubject: Hi\n{}\n\nHello there.\n"
ATTACHED = MAIL.format('Content-Type: multipart/mixed; boundary="b"') + (
    "--b\n\nHello.\n--b\nContent-Type: application/octet-stream\n"
    "Content-Transfer-Encoding: base64\n\n{}\n--b--\n"
).format(base64.encodebytes(f"KEY={TOKEN}".encode()).decode())
FILES = {
    "comment.html": PAGE.format(f"<!-- {TOKEN} -->").encode(),
    "script.html": PAGE.format(f'<script>k="{TOKEN}"</script>').encode("utf-16"),
    "address.html": PAGE.format(f'<a href="/go?next=%3Ft%3D{TOKEN}">x</a>').encode(),
    "header.eml": MAIL.format(f"X-Token: {TOKEN}").encode(),
    "attached.eml": ATTACHED.encode(),
    "note.vtt": f"WEBVTT\n\nNOTE {TOKEN}\n\n00:01.000 --> 00:02.000\nHello.\n".encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_it_is_refused_outside_the_text(wiki, tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    before, refused = wiki.files(), wiki("ingest", tmp_path / name)
    assert "GitHub token" in refused.out + refused.err
    assert TOKEN not in refused.out + refused.err
    assert wiki.files() == before
    wiki.json("ingest", tmp_path / name, "--allow-secret")


def test_it_is_found_in_compressed_parts():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/comments.xml", f"<t>{TOKEN}</t>" + " " * 500)
    assert credential_in(packed.getvalue()) == "GitHub token, in its part 'word/comments.xml'"
    assert credential_in(packed.getvalue()[:60]) is None
    stream = zlib.compress(f"<</URI (https://a.test/?t={TOKEN})>>".encode() + b" " * 500)
    pdf = b"%PDF-1.5\n1 0 obj <</Type/ObjStm/Filter/FlateDecode>>\nstream\n" + stream
    assert credential_in(pdf + b"\nendstream") == "GitHub token, in a link, note or attachment"
