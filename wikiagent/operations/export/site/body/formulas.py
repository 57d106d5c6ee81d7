"""Renders LaTeX as MathML, which a browser draws with no script."""

import re
import unicodedata
from functools import cache, lru_cache
from html import escape, unescape
from itertools import pairwise
from xml.etree.ElementTree import Element

TAGS = frozenset(
    """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
    mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover""".split()  # noqa: SIM905
)
ATTRIBUTES = frozenset(
    """accent accentunder columnalign depth display displaystyle fence form height largeop
    linebreak linethickness lspace mathbackground mathcolor mathsize mathvariant maxsize minsize
    movablelimits notation rspace scriptlevel stretchy voffset width""".split()  # noqa: SIM905
)
# Environments that the converter knows under another name. Obsidian numbers no equation.
_SAME_AS = {
    "aligned": "align*", "align": "align*", "eqnarray": "align*", "eqnarray*": "align*",
    "gathered": "matrix", "gather": "matrix", "gather*": "matrix", "dcases": "cases",
}  # fmt: skip
_ENVIRONMENT = re.compile(r"(\\begin|\\end)\{([a-z*]+)\}")
_LONG = 28
# The letters that Unicode had before it got whole mathematical alphabets have other names.
_OLDER_NAMES = {"FRAKTUR": "BLACK-LETTER"}


@lru_cache(4096)
def formula(latex: str, *, display: bool) -> str:
    """Return a formula as MathML or, if it cannot be read, as its source with a note."""
    from latex2mathml.converter import convert_to_element

    known = _ENVIRONMENT.sub(lambda m: f"{m[1]}{{{_SAME_AS.get(m[2], m[2])}}}", latex)
    known = re.sub(r"\\arg(?![A-Za-z])", r"\\operatorname{arg}", known)
    try:
        mathml = _markup(convert_to_element(known, display="block" if display else "inline"))
    # The converter's errors have no common base, and some input makes it fail in other ways.
    except Exception:
        return f'<span class="fault">Formula not understood: <code>{escape(latex)}</code></span>'
    if display:
        return f'<span class="formula">{mathml}</span>'
    # A browser breaks no formula, so one that may be wider than a phone has to scroll.
    return f'<span class="inline-formula">{mathml}</span>' if len(latex) > _LONG else mathml


def _markup(element: Element) -> str:
    """Write an element out. The converter's own writer does not escape the formula's text."""
    tag, text = element.tag if element.tag in TAGS else "mrow", element.text or ""
    attributes = element.attrib
    text = unescape(text) if "&" in text else text
    if tag == "mi" and len(text) > 1 and text[0] == "\\":
        return f"<merror><mtext>{escape(text)}</mtext></merror>"
    if tag == "mi" and len(text) > 1 and text.isalpha():
        # A function's name, which TeX sets apart from its argument.
        tag, attributes = "mo", {"lspace": "0.1em", "rspace": "0.1em", **attributes}
    if (variant := attributes.get("mathvariant", "normal")) != "normal":
        text = "".join(_styled(letter, variant) for letter in text)
    if tag == "mo" and text in ("|", "‖") and "form" not in attributes:
        # These come in pairs, and a browser would space them as it does a plus sign.
        attributes = {"lspace": "0", "rspace": "0", **attributes}
    for before, after in pairwise(element):
        if before.tag == "mtable" and after.tag == "mo" and unescape(after.text or "") in "|‖":
            after.attrib |= {"form": "postfix", "stretchy": "true"}
    written = "".join(f' {k}="{escape(v)}"' for k, v in attributes.items() if k in ATTRIBUTES)
    return f"<{tag}{written}>{escape(text)}{''.join(map(_markup, element))}</{tag}>"


@cache
def _styled(letter: str, variant: str) -> str:
    """Return a letter in a mathematical alphabet, since Chromium ignores `mathvariant`."""
    name = re.sub(r"^(LATIN|GREEK) | LETTER", "", unicodedata.name(letter, ""))
    style = re.sub(r"(?<=BOLD)-", " ", variant.upper())
    for candidate in (f"MATHEMATICAL {style} {name}", f"{_OLDER_NAMES.get(style, style)} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter
