"""Decodes the text of one source, and keeps what the user should be told about its encoding."""

from wikiagent.text import encoding


class Decoder:
    def __init__(self, chosen: str = "", served: str = "") -> None:
        """`chosen` is the user's `--encoding`; `served` is the charset that a server gave."""
        self._chosen, self._served = chosen, served
        self.warnings: list[str] = []

    def to_utf8(self, data: bytes, declared: str = "") -> bytes:
        """Return a file, or a part of an e-mail, in UTF-8. `declared` is its own charset."""
        found = encoding.read(data, declared=declared or self._served, chosen=self._chosen)
        if found.guessed:
            self.warnings.append(
                f"its encoding was guessed as {found.codec}; if the text is garbled, "
                "`wiki remove` it and ingest it with --encoding"
            )
        elif self._chosen and not found.codec.startswith(self._chosen) and not data.isascii():
            self.warnings.append(f"it is {found.codec} text, so --encoding was not used")
        return found.text.encode(errors="replace")
