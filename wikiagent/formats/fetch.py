"""Downloads an address that the user gave. A source or a plan never leads here."""

import http.client
import re
import ssl
import time
import urllib.error
import urllib.request
import zlib
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from wikiagent import __version__
from wikiagent.errors import WikiError
from wikiagent.formats import EXTENSIONS
from wikiagent.formats.limits import MEGABYTE, check_size
from wikiagent.markdown.escape import one_line, printable

TIMEOUT = 30.0
MAX_DOWNLOAD = 200 * MEGABYTE
_SUFFIXES = {
    "text/html": ".html",
    "application/xhtml+xml": ".html",
    "application/pdf": ".pdf",
    "application/json": ".json",
    "text/markdown": ".md",
    "text/plain": ".txt",
    "text/csv": ".csv",
    "text/tab-separated-values": ".tsv",
    "text/vtt": ".vtt",
    "message/rfc822": ".eml",
}


class Fetched(NamedTuple):
    data: bytes
    name: str  # a file name whose extension tells the format; as untrusted as the data
    url: str  # where the redirects ended


def fetch(url: str, *, timeout: float = TIMEOUT, limit: int = MAX_DOWNLOAD) -> Fetched:
    """The server may be silent for `timeout` seconds, and take ten times that in all.

    A `WikiError`'s message is worded to follow "URL: ".
    """
    # Only these handlers, so that no redirect can reach a file or another protocol.
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler(),
        urllib.request.HTTPHandler(),
        urllib.request.HTTPSHandler(context=_tls()),
        urllib.request.HTTPDefaultErrorHandler(),
        urllib.request.HTTPErrorProcessor(),
        _Redirects(),
    ):
        opener.add_handler(handler)
    deadline = time.monotonic() + timeout * 10
    try:
        request = urllib.request.Request(
            _checked(url), headers={"User-Agent": f"wikiagent/{__version__}", "Accept": "*/*"}
        )
        with opener.open(request, timeout=timeout) as response:
            return Fetched(_body(response, limit, deadline), _name(response), response.url)
    except urllib.error.HTTPError as error:
        error.close()
        raise WikiError("fetch", _refusal(error.code)) from None
    except (OSError, http.client.HTTPException, zlib.error) as error:
        raise WikiError("fetch", _failure(getattr(error, "reason", None), error, timeout)) from None
    except ValueError:
        raise WikiError("fetch", "it is not a valid address; check it") from None


def _tls() -> ssl.SSLContext:
    import certifi

    # Python from python.org on macOS starts with no certificates of its own.
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _checked(url: str) -> str:
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise WikiError("fetch", "it is not, or does not lead to, an http or https address")
    if parts.username is not None:
        raise WikiError("fetch", "it holds a login; download the file and ingest that")
    kept = "%/:=&?~+!$,;'@()*[]"
    return parts._replace(
        netloc=parts.netloc.encode("idna").decode(),
        path=quote(parts.path, kept),
        query=quote(parts.query, kept),
        fragment="",
    ).geturl()


class _Redirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(
        self, req: Any, fp: Any, code: int, msg: str, headers: Any, newurl: str
    ) -> urllib.request.Request | None:
        fp.close()  # or its body, of any size, would be read
        return super().redirect_request(req, fp, code, msg, headers, _checked(newurl))


def _body(response: Any, limit: int, deadline: float) -> bytes:
    check_size(response.length or 0, limit)
    data = bytearray()
    while chunk := response.read1(MEGABYTE):
        data += chunk
        check_size(len(data), limit)
        if time.monotonic() > deadline:
            raise WikiError("fetch", "the download is too slow; save the file and ingest that")
    if response.length:
        raise http.client.IncompleteRead(b"")
    # Some servers compress although they were not asked to.
    if response.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip", "deflate"):
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
        unpacked = unpacker.decompress(data, limit + 1)
        check_size(len(unpacked), limit)
        if not unpacker.eof:
            raise http.client.IncompleteRead(b"")
        return unpacked
    return bytes(data)


def _name(response: Any) -> str:
    parts = urlsplit(response.url)
    name = response.headers.get_filename() or unquote(parts.path)
    name = re.split(r"[/\\]", name.rstrip("/"))[-1] or parts.hostname or "download"
    named = EXTENSIONS.get(PurePosixPath(name).suffix.lower())
    served = _SUFFIXES.get(response.headers.get("Content-Type", "").split(";")[0].strip().lower())
    # Raw Markdown is served as plain text; a page about a Markdown file is served as HTML.
    trusted = named and (named == "pdf" or served in (None, ".txt") or EXTENSIONS[served] == named)
    return name if trusted else name + (served or "")


def _refusal(status: int) -> str:
    if status < 400:
        return "it redirects in a loop, or to something other than a web address; check it"
    if status in (404, 410):
        return f"the page does not exist (HTTP {status}); check the address"
    if status == 429 or status >= 500:
        return f"the server is busy or failing (HTTP {status}); try again later"
    return f"the server refused (HTTP {status}); save the page from a browser and ingest that"


def _failure(reason: object, error: Exception, timeout: float) -> str:
    cause = reason if isinstance(reason, Exception) else error
    if isinstance(cause, TimeoutError):
        return f"the server did not answer in {timeout:g} s; try again later"
    if isinstance(cause, http.client.IncompleteRead | zlib.error):
        return "the download broke off; try again"
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({cause.verify_message}); check the address"
    detail = one_line(printable(str(getattr(cause, "strerror", None) or cause)), 100)
    return f"it could not be reached ({detail}); check the address and your connection"
