"""Finds credentials that have a recognisable shape, such as API keys and private keys."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wikiagent.errors import WikiError


class Secret(NamedTuple):
    kind: str
    line: int
    start: int
    end: int


# Each of these is one long word.
_TOKENS = (
    ("AWS access key", r"A[KS]IA[A-Z2-7]{16}\b"),
    ("Anthropic key", r"sk-ant-[a-z]+\d\d-[\w-]{30,}"),
    ("OpenAI key", r"sk-(?:(?:proj|svcacct|admin)-[\w-]{40,}|[A-Za-z0-9]{40,})"),
    ("OpenRouter key", r"sk-or-v1-[0-9a-f]{64}"),
    ("GitHub token", r"gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{60,}"),
    ("GitLab token", r"glpat-[\w-]{20,}"),
    ("Slack token", r"xox[abeprs]-\d+-[A-Za-z0-9-]{16,}"),
    ("Stripe key", r"[sr]k_live_[A-Za-z0-9]{20,}"),
    ("Google API key", r"AIza[\w-]{35}(?![\w-])"),
    ("Hugging Face token", r"hf_[A-Za-z0-9]{34}\b"),
    ("npm token", r"npm_[A-Za-z0-9]{36}\b"),
    ("PyPI token", r"pypi-AgE[\w-]{50,}"),
)
_ANY_TOKEN = r"(?<![A-Za-z0-9])(?:" + "|".join(f"({pattern})" for _, pattern in _TOKENS) + ")"
# These span several words, and are looked for only in a text that has their clue.
# What is hidden is the group `secret`, or else the whole match.
_PHRASES = (
    (
        "private key",
        "PRIVATE KEY",
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:[\s>]|\\[rn]|[\w-]{4,20}: [^\n]{0,80}){0,40}+[A-Za-z0-9+/]{40}"
        r"(?:[A-Za-z0-9+/=\s>\\]{0,20000}+-----END [A-Z ]{0,40}-----"
        r"|[A-Za-z0-9+/=]*(?:\s+[A-Za-z0-9+/=]{20,})*)",
    ),
    ("AWS secret key", "secret_access_key", r"secret_access_key\W{1,6}(?P<secret>[\w/+]{40})"),
    ("AWS secret key", "SECRET_ACCESS_KEY", r"SECRET_ACCESS_KEY\W{1,6}(?P<secret>[\w/+]{40})"),
    ("Slack webhook", "hooks.slack.com/", r"\.com/services/(?P<secret>T\w+/B\w+/\w{20,})"),
    (
        "password in a URL",
        "@",
        r"://[\w.%+-]{0,64}:(?P<secret>(?=[^@]{0,128}\d)[\w.%+!~^&=-]{8,128})@"
        r"(?!localhost|127\.|[\w.-]*example|host)[\w-]+\.\w",
    ),
)
_PLACEHOLDER = r"(?i)example|x{6}|your[_-]|password|redacted|changeme|abcdefg|1234567|0{8}"
_WORD = bytes(c < 128 and (chr(c).isalnum() or c in b"_-") for c in range(256))
_SLUG = "-abcdefghijklmnopqrstuvwxyz"
_LONG_WORD = b"\1" * 20


def find_secrets(text: str) -> list[Secret]:
    """Return the credentials in a text, in order, leaving out placeholders."""
    found: list[Secret] = []
    line, position = 1, 0
    for start, end, kind in sorted(_candidates(text)):
        # A key's body is long enough to spell anything by chance.
        real = kind == "private key" or not re.search(_PLACEHOLDER, text[start:end])
        if real and len(set(text[start:end])) > 6 and (not found or start >= found[-1].end):
            line += text.count("\n", position, start)
            position = start
            found.append(Secret(kind, line, start, end))
    return found


def refuse_secrets(*texts: str, optional: bool = True) -> None:
    """Raise if a text holds a credential. `optional` is whether --allow-secret is on offer."""
    if found := find_secrets("\n".join(texts)):
        line = f", line {found[0].line}" if "\n" in texts[0] else ""
        advice = "Take it out, or pass --allow-secret." if optional else "Take it out."
        raise WikiError("secret", f"The text holds a credential ({found[0].kind}{line}). {advice}")


def redact(text: str) -> str:
    """Replace each credential by the name of its kind."""
    pieces = []
    position = 0
    for secret in find_secrets(text):
        pieces += [text[position : secret.start], f"(redacted {secret.kind})"]
        position = secret.end
    return "".join(pieces) + text[position:]


def _candidates(text: str) -> Iterator[tuple[int, int, str]]:
    for kind, clue, pattern in _PHRASES:
        if clue in text:
            for match in re.finditer(pattern, text, re.ASCII):
                yield *match.span(match.lastgroup or 0), kind
    # Lint reads whole vaults. Long words are rare, and a byte mask finds them at memory speed.
    mask = text.encode("ascii", "replace").translate(_WORD) + b"\0"
    end = 0
    while (start := mask.find(_LONG_WORD, end)) >= 0:
        end = mask.find(b"\0", start)
        # Most are names of pages, and no issuer makes a key of small letters alone.
        if not text[start:end].strip(_SLUG):
            continue
        for match in re.compile(_ANY_TOKEN, re.ASCII).finditer(text, start, end):
            # A picture's base64 is long enough to hold a key's shape by chance.
            if not re.fullmatch(r"[\w+/]{40}[+/]", text[max(0, start - 41) : start]):
                yield *match.span(), _TOKENS[(match.lastindex or 1) - 1][0]
