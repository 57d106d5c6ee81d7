"""Reads a source's bytes and text. This is the slow work, done before the vault is locked."""

import stat
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path, PurePosixPath

from wikiagent import formats
from wikiagent.catalog.privacy import requested_privacy
from wikiagent.errors import WikiError
from wikiagent.formats import Document
from wikiagent.formats.limits import check_size
from wikiagent.sources.credentials import credential_in
from wikiagent.sources.inputs import STANDARD_INPUT, Input, file_input
from wikiagent.sources.statements import sample_step
from wikiagent.text.secrets import find_secrets
from wikiagent.vault import Vault

TRANSCRIPT = "transcript"
_UNNAMED = "note.md"


@dataclass(frozen=True)
class Original:
    """A source's exact bytes. `name` may have a folder before it, and is untrusted."""

    data: bytes
    name: str
    origin: str
    sha256: str
    charset: str = ""
    """What the server said that the bytes are in."""
    cut_from: tuple[str, ...] = ()
    """The origins of the export's files that it was cut from."""


@dataclass(frozen=True)
class Incoming:
    """A source that is ready to be added to a change."""

    original: Original
    document: Document

    @property
    def asks_privacy(self) -> bool:
        """Whether its own header asks for privacy."""
        header_lines = self.document.body.start - 1
        return bool(requested_privacy(self.document.text, header_lines=header_lines))


def from_file(vault: Vault, file: str | Path, *, allow_secret: bool = False) -> Incoming:
    """Read a file of any known format. An error names the file."""
    try:
        given = file_input(vault, Path(file).expanduser(), str(file))
        return read(load(given), allow_secret=allow_secret)
    except WikiError as error:
        raise WikiError(error.code, f"{file}: {error}.") from None


def from_bytes(data: bytes, name: str, *, origin: str = "", allow_secret: bool = False) -> Incoming:
    """Read bytes, such as a dated note. The extension of `name` tells the format."""
    try:
        return read(_original(data, name, origin), allow_secret=allow_secret)
    except WikiError as error:
        raise WikiError(error.code, f"The source cannot be kept: {error}.") from None


def load(given: Input) -> Original:
    """Get an input's bytes from its file, its URL or standard input.

    An error's message is worded to follow the input's name.
    """
    if given.error:
        raise given.error
    if given.url:
        from wikiagent.formats.fetch import fetch

        fetched = fetch(given.url)
        original = _original(fetched.data, fetched.name, given.origin)
        return replace(original, charset=fetched.charset)
    if given.read:
        return replace(_original(given.read(), given.name, given.origin), cut_from=given.cut_from)
    if not given.file:
        return _original(given.data or b"", STANDARD_INPUT, "")
    try:
        status = given.file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise WikiError("unreadable", "it is not an ordinary file; pipe it to `wiki ingest -`")
        check_size(status.st_size)
        data = given.file.read_bytes() if given.data is None else given.data
    except OSError as error:
        raise WikiError("io", f"it cannot be read: {error.strerror}") from None
    return _original(data, "/".join(PurePosixPath(given.origin).parts[-2:]), given.origin)


def read(
    original: Original, *, allow_secret: bool, transcript: str | None = None, encoding: str = ""
) -> Incoming:
    """Extract a source's text, and refuse it if it holds a credential.

    With a `transcript`, that is the text, and the bytes are kept without being read.
    """
    if transcript is not None:
        if not original.data:
            raise WikiError("empty", "it is empty")
        named = PurePosixPath(original.name).stem + ".md"
        document = replace(formats.extract(transcript.encode(), named), format=TRANSCRIPT)
    elif original.name == STANDARD_INPUT:
        original, document = _unnamed(original, encoding)
    else:
        document = formats.extract(
            original.data, original.name, encoding=encoding, charset=original.charset
        )
    if not allow_secret:
        _refuse_secrets(original, document)
    if (step := sample_step(document.text)) > 1:
        note = (
            f"it is long, so its key passages and new pages come from one sentence in {step}; "
            "search and `wiki gather` use all of it"
        )
        document = replace(document, warnings=(*document.warnings, note))
    return Incoming(original, document)


def _original(data: bytes, name: str, origin: str) -> Original:
    return Original(data, name, origin, sha256(data).hexdigest())


def _unnamed(original: Original, encoding: str) -> tuple[Original, Document]:
    """Read standard input, naming it by its content. Plain text is taken for Markdown."""
    from wikiagent.formats.detect import detect

    kind = detect(original.data, "") if original.data else "text"
    suffix = next((s for s, format in formats.EXTENSIONS.items() if format == kind), "")
    name = _UNNAMED if kind == "text" else PurePosixPath(_UNNAMED).stem + suffix
    document = formats.extract(original.data, name, encoding=encoding)
    if document.title == PurePosixPath(name).stem:
        document = replace(document, title="")
    return replace(original, name=name), document


def _refuse_secrets(original: Original, document: Document) -> None:
    found = find_secrets(document.text)
    if where := f"{found[0].kind}, line {found[0].line}" if found else credential_in(original.data):
        raise WikiError(
            "secret", f"it holds a credential ({where}); take it out, or pass --allow-secret"
        )
