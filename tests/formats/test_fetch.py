import gzip
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from wikiagent.errors import WikiError
from wikiagent.formats.fetch import fetch

HTML = {"Content-Type": "text/html; charset=utf-8"}
ROUTES = {
    "/%C5%BCubr%20x": (200, HTML, b"page"),
    "/moved": (302, {"Location": "/blob/notes.md"}, b""),
    "/blob/notes.md": (200, HTML, b"page"),
    "/raw/notes.md": (200, {"Content-Type": "text/plain"}, b"page"),
    "/pdf/2201.12740": (200, {"Content-Type": "application/pdf"}, b"page"),
    "/get": (200, {"Content-Disposition": 'attachment; filename="../a.docx"'}, b"page"),
    "/packed.txt": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"page")),
    "/cp852.txt": (200, {"Content-Type": "text/plain; charset=IBM852"}, "Michał".encode("cp852")),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/to-file": (302, {"Location": "file:///no-such-file"}, b""),
    "/gone": (404, {}, b""),
    "/private": (403, {}, b""),
    "/busy": (503, {}, b""),
    "/cut": (200, {"Content-Length": "100"}, b"page"),
    "/stated-large": (200, {"Content-Length": str(2**40)}, b""),
    "/large": (200, {}, bytes(2**20 + 1)),
    "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2**21))),
}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        status, headers, body = ROUTES[self.path]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/żubr x#top", "żubr x.html"),
        ("/blob/notes.md", "notes.md.html"),
        ("/raw/notes.md", "notes.md"),
        ("/pdf/2201.12740", "2201.12740.pdf"),
        ("/get", "a.docx"),
        ("/packed.txt", "packed.txt"),
    ],
)
def test_a_download_is_named_for_its_format(site, path, name):
    assert fetch(site + path)[:2] == (b"page", name)


def test_redirects_are_followed(site):
    assert fetch(site + "/moved").url == site + "/blob/notes.md"


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("/loop", "in a loop"),
        ("/to-file", "other than a web address"),
        ("/gone", "does not exist"),
        ("/private", "refused"),
        ("/busy", "try again later"),
        ("/cut", "broke off"),
        ("/stated-large", "limit of 1 MB"),
        ("/large", "limit of 1 MB"),
        ("/bomb", "limit of 1 MB"),
    ],
)
def test_failures_name_their_cause(site, path, words):
    with pytest.raises(WikiError, match=words):
        fetch(site + path, limit=2**20)


def test_only_plain_web_addresses_are_fetched(site, tmp_path):
    with pytest.raises(WikiError, match="http or https"):
        fetch((tmp_path / "a.md").as_uri())
    with pytest.raises(WikiError, match="holds a login"):
        fetch(site.replace("//", "//ann:word@"))


def test_a_dead_server_and_a_silent_one(site):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(WikiError, match=r"could not be reached|did not answer"):
            fetch(url, timeout=3)
        server.listen()
        with pytest.raises(WikiError, match="did not answer"):
            fetch(url, timeout=0.1)


def test_the_charset_that_a_server_declares_is_used(wiki, site):
    [source] = wiki.json("ingest", site + "/cp852.txt")["sources"]
    assert (wiki.read(source["text"]), source["warnings"]) == ("Michał", [])
