"""Downloads an address that the user gave. A source or a plan never leads here."""

import re
import ssl
import time
import zlib
from email.message import Message
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi
import httpx

from wikiagent import __version__
from wikiagent.errors import WikiError
from wikiagent.formats import EXTENSIONS
from wikiagent.formats.limits import MEGABYTE, check_size
from wikiagent.markdown.escape import one_line, printable

TIMEOUT = 30.0
MAX_DOWNLOAD = 200 * MEGABYTE
_MOST_REDIRECTS = 10
_HEADERS = {"User-Agent": f"wikiagent/{__version__}", "Accept-Encoding": "identity"}
_PACKED = ("gzip", "x-gzip", "deflate")
_BROKE_OFF = "the download broke off; try again"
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
    charset: str  # what the server says that text is in, or ""


def fetch(url: str, *, timeout: float = TIMEOUT, limit: int = MAX_DOWNLOAD) -> Fetched:
    """Download `url`, following redirects.

    The server may be silent for `timeout` seconds, and take ten times that in all.
    A `WikiError`'s message is worded to follow "URL: ".
    """
    try:
        return _download(_normalize_url(url), timeout, limit)
    except httpx.TimeoutException:
        problem = f"the server did not answer in {timeout:g} s; try again later"
    except (httpx.HTTPError, OSError) as error:
        problem = _connection_message(error)
    except (httpx.InvalidURL, ValueError):
        problem = "it is not a valid address; check it"
    raise WikiError("fetch", problem)


def _download(url: str, timeout: float, limit: int) -> Fetched:
    deadline = time.monotonic() + timeout * 10
    # The system's certificates may hold a company's own. Python from python.org on macOS has none.
    tls = ssl.create_default_context()
    tls.load_verify_locations(certifi.where())
    # Following redirects itself, httpx would read their bodies, of any size.
    for _ in range(_MOST_REDIRECTS + 1):
        with httpx.stream(
            "GET",
            url,
            headers=_HEADERS,
            timeout=timeout,
            verify=tls,
            proxy=_proxy(url),
            trust_env=False,
        ) as response:
            if response.is_success:
                return Fetched(
                    _read_body(response, limit, deadline),
                    _name(url, response),
                    url,
                    response.charset_encoding or "",
                )
            target = response.next_request
            if target is None or target.url.scheme not in ("http", "https"):
                break
            url = _normalize_url(urljoin(url, response.headers["Location"]))
    raise WikiError("fetch", _status_message(response.status_code))


def _proxy(url: str) -> str | None:
    """Return the system's proxy for `url`. httpx's own look-up fails if `ALL_PROXY` is SOCKS."""
    parts = urlsplit(url)
    proxy = getproxies().get(parts.scheme)
    if not proxy or proxy_bypass(parts.netloc):
        return None
    return "http://" + proxy if "://" not in proxy else proxy


def _normalize_url(url: str) -> str:
    """Return a web address in ASCII and without its fragment. Refuse any other address."""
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


def _read_body(response: httpx.Response, limit: int, deadline: float) -> bytes:
    check_size(int(response.headers.get("Content-Length", 0)), limit)
    data = bytearray()
    try:
        # Raw, since httpx unpacks with no limit.
        for chunk in response.iter_raw():
            data += chunk
            check_size(len(data), limit)
            if time.monotonic() > deadline:
                raise WikiError("fetch", "the download is too slow; save the file and ingest that")
        # Some servers compress although they were not asked to.
        if response.headers.get("Content-Encoding", "").lower() not in _PACKED:
            return bytes(data)
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
        unpacked = unpacker.decompress(data, limit + 1)
    except (httpx.RemoteProtocolError, httpx.ReadError, zlib.error):
        raise WikiError("fetch", _BROKE_OFF) from None
    check_size(len(unpacked), limit)
    if not unpacker.eof:
        raise WikiError("fetch", _BROKE_OFF)
    return unpacked


def _name(url: str, response: httpx.Response) -> str:
    """Return a file name for the download, with an extension that tells its format."""
    parts = urlsplit(url)
    headers = Message()
    headers["Content-Type"] = response.headers.get("Content-Type", "")
    headers["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    name = headers.get_filename() or unquote(parts.path)
    name = re.split(r"[/\\]", name.rstrip("/"))[-1] or parts.hostname or "download"
    named = EXTENSIONS.get(PurePosixPath(name).suffix.lower())
    served = _SUFFIXES.get(response.headers.get("Content-Type", "").split(";")[0].strip().lower())
    # Raw Markdown is served as plain text; a page about a Markdown file is served as HTML.
    trusted = named and (named == "pdf" or served in (None, ".txt") or EXTENSIONS[served] == named)
    return name if trusted else name + (served or "")


def _status_message(status: int) -> str:
    if status < 400:
        return "it redirects in a loop, or to something other than a web address; check it"
    if status in (404, 410):
        return f"the page does not exist (HTTP {status}); check the address"
    if status == 429 or status >= 500:
        return f"the server is busy or failing (HTTP {status}); try again later"
    return f"the server refused (HTTP {status}); save the page from a browser and ingest that"


def _connection_message(error: BaseException) -> str:
    """Return why no connection was made, in the words of the system's error under httpx's."""
    cause = error
    while not isinstance(cause, OSError) and (inner := cause.__cause__ or cause.__context__):
        cause = inner
    if isinstance(cause, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({cause.verify_message}); check the address"
    detail = one_line(printable(str(getattr(cause, "strerror", None) or cause)), 100)
    return f"it could not be reached ({detail}); check the address and your connection"
