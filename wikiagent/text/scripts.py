"""The scripts that put no spaces between words, as ranges for a pattern's character class.

A class this wide takes milliseconds to compile. On the search path, compile it on first use.
"""

KANA_AND_HAN = (
    "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003134f"
)
"""Chinese and Japanese."""

UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3" + KANA_AND_HAN
"""Thai, Lao, Burmese, Khmer, Chinese and Japanese."""

UNSPACED_OR_HANGUL = UNSPACED + "\uac00-\ud7a3"
"""Where a space cannot tell where a word ends: Korean has spaces, but joins particles to words."""

FULL_WIDTH = "\u3000-\u3040\u30fb\uff00-\uffef"
"""The punctuation, digits and Latin letters that are set among Chinese and Japanese."""

_ASCII = bytes(range(128))


def beyond_ascii(text: str) -> str:
    """Return a text without its ASCII characters. Most texts are then much quicker to search."""
    return text.encode("utf-8", "replace").translate(None, _ASCII).decode()
