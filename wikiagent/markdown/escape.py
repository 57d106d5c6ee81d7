"""Escapes text from a source or a model, so that it reads the same and has no effect."""

import re

# Every command imports this module, so its patterns are left for `re` to compile at first use.

# Terminal escape sequences, control codes, and the marks that reorder what is displayed.
_CONTROL = (
    "\x1b\\[[0-?]*[ -/]*[@-~]|\x1b\\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\\\)"
    "|[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff"
    "\ufdd0-\ufdef\ufeff\ufffe\uffff]"
)
_LINE_BREAK = "\r\n?|[\x0b\x0c\x85\u2028\u2029]"
_ACTIVE = r"""(?x) (?=[^\w\ ,]|_) (?:       # which spares most characters the tests below
      [\[\]`*$|]
    | \\(?![^\W_])                      # a backslash that would escape something
    | <(?!\ )                           # HTML and autolinks
    | (?<=[<%])% | %(?=%)               # Templater and comments
    | (?<![^\W_])_ | _(?![^\W_])        # emphasis, but not snake_case
    | (?<![^\W_])\#(?=[^\s\d]|\d+[^\W\d]|\d+[-/]) | (?<=\ )\#(?=\Z)
    | (?<==)= | =(?==) | (?<=~)~ | ~(?=~)
    | (?<=:): | :(?=//)                 # Dataview fields and bare URLs
    | (?<=\bwww)\.
    | &(?=\#?\w+;)
    | (?<![^\s\]])\^(?=[A-Za-z0-9-]+\Z) # a block id
    | \A(?:[>\#]|[-+](?=[-\ ]|\Z)|=\Z)  # the start of a quote, heading, list or rule
    )"""
_NUMBERED = r"\A(\d{1,9})([.)](?: |\Z))"
_ESCAPED = r"\\([!-/:-@\[-`{-~])"


def printable(text: str) -> str:
    """Remove control codes. Tabs stay, and every kind of line break becomes `\\n`."""
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_CONTROL, "", re.sub(_LINE_BREAK, "\n", text))


def inline(text: str) -> str:
    """Escape a text as one line of Markdown with no link, tag, HTML or expression in it."""
    line = re.sub(_ACTIVE, r"\\\g<0>", " ".join(printable(text).split()))
    return re.sub(_NUMBERED, r"\1\\\2", line)


def blockquote(text: str) -> str:
    """Escape a text as a quotation, line for line, with no line end after the last."""
    lines = printable(text).strip().split("\n")
    return "\n".join(f"> {inline(line)}".rstrip() for line in lines)


def unescape(text: str) -> str:
    """Remove the backslashes of escaped Markdown. This is the reverse of `inline`."""
    return re.sub(_ESCAPED, r"\1", text) if "\\" in text else text


def one_line(text: str, limit: int = 200) -> str:
    """Shorten a text to one line of at most `limit` characters, at a word. It is not escaped."""
    line = " ".join(printable(text).split())
    if len(line) <= limit:
        return line
    space = line.rfind(" ", limit // 2, limit)
    return line[: space if space > 0 else limit - 1].rstrip(" ,;:") + "…"
