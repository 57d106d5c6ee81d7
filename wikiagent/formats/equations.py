"""Converts Word's equations (Office Math) to LaTeX, which Obsidian renders and a model reads."""

import re
from typing import Any

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# Each `<name>` stands for the child element of that name.
_FORMS = {
    "f": r"\frac{<num>}{<den>}",
    "sSup": "{<e>}^{<sup>}",
    "sSub": "{<e>}_{<sub>}",
    "sSubSup": "{<e>}_{<sub>}^{<sup>}",
    "sPre": "{}_{<sub>}^{<sup>}<e>",
    "rad": r"\sqrt[<deg>]{<e>}",
    "func": "<fName> <e>",
    "limLow": "{<e>}_{<lim>}",
    "limUpp": "{<e>}^{<lim>}",
    "bar": r"\overline{<e>}",
    "nary": "_{<sub>}^{<sup>} <e>",
}
_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0305": "bar", "\u0307": "dot", "\u20d7": "vec"}


def write_out_equations(root: Any) -> Any:
    """Replace each equation in a part of a DOCX by a run of text."""
    for tag, fence in (("oMathPara", "$$"), ("oMath", "$")):
        for equation in list(root.iter(_MATH + tag)):
            run = root.makeelement(_WORD + "r")
            run.append(root.makeelement(_WORD + "t"))
            text = latex(equation).strip()
            run[0].text = text and fence + text + fence
            equation.getparent().replace(equation, run)
    return root


def latex(node: Any) -> str:
    """Return an equation, or any part of one, as LaTeX."""
    if node is None or node.tag == _WORD + "del":
        return ""
    tag = str(node.tag).removeprefix(_MATH)
    if tag == "t":
        return re.sub(r"([{}%#$])", r"\\\1", node.text or "").replace("\u2061", " ")
    if tag in _FORMS:
        text = re.sub(r"<(\w+)>", lambda m: latex(node.find(_MATH + m[1])), _FORMS[tag])
        text = re.sub(r"^\{(\w)\}", r"\1", re.sub(r"[_^]\{\}|(?<=\\sqrt)\[\]", "", text))
        return _option(node, "chr", "∫") + text if tag == "nary" else text
    parts = [latex(child) for child in node if not str(child.tag).endswith("Pr")]
    if tag == "d":
        begin, end = _option(node, "begChr", "("), _option(node, "endChr", ")")
        inner = _option(node, "sepChr", "|").join(parts)
        return begin.replace("{", r"\{") + inner + end.replace("}", r"\}")
    if tag == "acc":
        return "\\" + _ACCENTS.get(_option(node, "chr", ""), "hat") + "{" + "".join(parts) + "}"
    if tag in ("m", "eqArr"):
        return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    return {"mr": " & ", "oMathPara": r" \\ "}.get(tag, "").join(parts)


def _option(node: Any, name: str, default: str) -> str:
    found = node.find(f"{node.tag}Pr/{_MATH}{name}")
    return default if found is None else str(found.get(_MATH + "val", ""))
