"""Reads a LaTeX file as Markdown. Formulas, and commands that it cannot know, stay as written."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from wikiagent.formats import markdown
from wikiagent.formats.document import Document
from wikiagent.formats.limits import check_size, too_deep
from wikiagent.formats.notation import shifted, struck
from wikiagent.formats.plain import read_text, tidy
from wikiagent.formats.table import markdown_table, repeated

_LARGEST = 5 * 1024 * 1024  # The parser is slow.
_LEVELS = {"title": 1, "part": 2, "chapter": 2, "section": 2, "frametitle": 2, "subsection": 3,
           "subsubsection": 4, "paragraph": 5}  # fmt: skip
# Commands by their arguments, where `*` and `[` may be absent. Of these the last is the text.
_SHOWN = {
    "*[{": "title author date part chapter section subsection subsubsection paragraph frametitle"
    " caption footnote thanks mbox makecell shortstack bibitem",
    "*[[{": "cite citep citet citealp citeauthor autocite parencite textcite",
    "*{": "ref eqref autoref cref Cref pageref sout st textsuperscript textsubscript texttt textsf"
    " textnormal",
    "[{{": "textcolor colorbox scalebox rotatebox",
    "*{{{": "resizebox multicolumn",
    "[{{[{": "multirow",
    "[": "item",
}
_HIDDEN = {
    "": "maketitle centering noindent toprule midrule bottomrule hline newpage clearpage appendix"
    " tableofcontents hfill vfill smallskip medskip bigskip protect xspace bf it em rm tt sc sf"
    " bfseries itshape tiny scriptsize footnotesize small normalsize large Large LARGE huge today"
    " ContinuedFloat",
    "*[{": "label index vspace hspace color rowcolor cellcolor cline usepackage documentclass"
    " bibliography bibliographystyle pagestyle thispagestyle includegraphics input include todo",
    "{{": "setlength addtolength setcounter",
    "*{[[{": "newcommand renewcommand providecommand",
}
_FRONT = ("title", "author", "date")
_LEFT_OUT = {"includegraphics": "picture(s)", "tikzpicture": "drawing(s)", "todo": "comment(s)",
             "input": "included file(s)", "include": "included file(s)"}  # fmt: skip
_TABLES = {"tabular": "[{", "longtable": "[{", "tabular*": "{[{", "tabularx": "{[{"}
_LAYOUT = {"minipage": "[{", "subfigure": "[{", "wrapfigure": "[{{", "wraptable": "[{{",
           "thebibliography": "{", "itemize": "[", "enumerate": "["}  # fmt: skip
_FORMULA = re.compile(r"(?:equation|align|alignat|gather|multline|eqnarray|displaymath)\*?")
# What the parser must not see: code, addresses and what is commented out.
_LITERAL = re.compile(
    r"\\begin\{(?P<kind>verbatim|lstlisting|minted|comment)\}(?:\[.*\]|\{\w+\})*"
    r"(?P<code>(?s:.*?))(?:\\end\{(?P=kind)\}|\Z)"
    r"|\\verb\*?(?P<edge>[^\w\s])(?P<span>.{0,500}?)(?P=edge)"
    r"|\\(?P<link>url|href)\{(?P<address>[^{}\s]*)\}"
    r"|(?P<comment>%.*(?:\n[ \t]*(?=\S))?|\\iffalse\b(?s:.*?)(?:\\fi\b|\\else\b|\Z))"
    r"|\\cmidrule(?:\(\w*\))?\{[\d-]*\}|(?P<escaped>\\[\\%])"
)
_NAME = re.compile(
    r"\\(?:(?:re)?newcommand\*?|def)\s*\{?\\([A-Za-z]+)\}?\s*\{((?:[^{}#]|\{[^{}#]{0,99}\}){0,99})\}"
)
# Unicode keeps these out of texts, for uses such as this.
_KEPT, _CELL, _ROW, _AND = "\ufdd0", "\ufdd1", "\ufdd2", "\ufdd3"
_BREAKS = {"\\": _ROW, "tabularnewline": _ROW, "par": "\n\n", "and": _AND, "And": _AND, "AND": _AND}
_SHOWS, _HIDES = (
    {name: arguments for arguments, names in table.items() for name in names.split()}
    for table in (_SHOWN, _HIDDEN)
)

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def read(data: bytes, name: str) -> Document:
    check_size(len(data), _LARGEST)
    source = re.sub(f"[{_KEPT}-{_AND}\f]", " ", read_text(data))
    writer = _Writer()
    try:
        text = writer.document(source)
    except RecursionError:
        raise too_deep() from None
    return replace(markdown.described(text, name, writer.fields), left_out=writer.left_out)


def _parse(source: str) -> list[Any]:
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category(
        "prose",
        macros=[macrospec.MacroSpec(*each) for each in (_SHOWS | _HIDES).items()],
        environments=[macrospec.EnvironmentSpec(*each) for each in (_TABLES | _LAYOUT).items()],
        prepend=True,
    )
    return list(latexwalker.LatexWalker(source, context).get_latex_nodes()[0])


class _Writer(latex2text.LatexNodes2Text):  # type: ignore[misc]
    """Writes one file's text, and gathers its metadata and what it leaves out."""

    def __init__(self) -> None:
        super().__init__(strict_latex_spaces=True)
        self.fields: dict[str, str] = {}
        self.left_out = Counter[str]()
        self._kept: list[str] = []
        self._inside = [""]

    def document(self, source: str) -> str:
        source = _LITERAL.sub(self._literal, source).partition(r"\end{document}")[0]
        # A paper often calls its own method by a command.
        names = {found[1]: found[2] for found in _NAME.finditer(source) if len(found[2]) < 100}
        source = re.sub(
            r"\\\\|\\([A-Za-z]+)",
            lambda found: f"{{{names[found[1]]}}}" if found[1] in names else found[0],
            re.sub(r"(?m)^[ \t]*\\(?:def|let)\\.*\}[ \t]*$", "", _NAME.sub("", source)),
        )
        check_size(len(source), 2 * _LARGEST)
        preamble, _, body = source.rpartition(r"\begin{document}")
        front = [n for n in _parse(preamble) if getattr(n, "macroname", "") in _FRONT]
        text = self.nodelist_to_text([*front, *_parse(body)])
        text = text.replace(_ROW, "\n").replace(_CELL, "&").replace(_AND, "and")
        text = re.sub(r"(?m)^ +", "", re.sub(r"[ \xa0]+", " ", text))
        return tidy(re.sub(rf"{_KEPT}(\d+){_KEPT}", lambda m: self._kept[int(m[1])], text))

    def _keep(self, text: str) -> str:
        self._kept.append(text)
        return f"{_KEPT}{len(self._kept) - 1}{_KEPT}"

    def _literal(self, found: re.Match[str]) -> str:
        if found["comment"] or found["kind"] == "comment":
            self.left_out["comment(s)"] += bool(found[0].strip("% \t\n"))
            return ""
        if found["kind"]:
            return self._keep("\n\n```\n" + found["code"].strip("\n") + "\n```\n\n")
        if found["edge"]:
            return self._keep(f"`{found['span']}`")
        return self._keep(found["address"]) if found["link"] == "url" else found["escaped"] or ""

    def _words(self, nodes: Sequence[Any], inside: str = "") -> str:
        self._inside.append(inside)
        text = str(self.nodelist_to_text([node for node in nodes if node]))
        self._inside.pop()
        return text

    def chars_node_to_text(self, node: Any, textcol: int = 0) -> str:
        paragraphs = re.split(r"\n\s*\n", node.chars)
        return "\n\n".join(re.sub(r"\s+", " ", each) for each in paragraphs)

    def math_node_to_text(self, node: Any) -> str:
        return " ".join(node.latex_verbatim().split())

    def specials_node_to_text(self, node: Any) -> str:
        return _CELL if node.specials_chars == "&" else str(super().specials_node_to_text(node))

    def macro_node_to_text(self, node: Any) -> str:
        name, arguments = node.macroname, node.nodeargd.argnlist if node.nodeargd else []
        if name in _HIDES:
            self.left_out.update([_LEFT_OUT[name]] if name in _LEFT_OUT else [])
            return ""
        if name in _SHOWS:
            return self._shown(name, self._words(arguments[-1:], name).strip(), arguments)
        if name in _BREAKS:
            return _BREAKS[name]
        if self.latex_context.get_macro_spec(name) is None and name.isalpha():
            return f"{node.latex_verbatim().rstrip()} "
        try:
            return str(super().macro_node_to_text(node))
        except (AttributeError, LookupError, TypeError, ValueError):  # It lacks an argument.
            return str(node.latex_verbatim())

    def _shown(self, name: str, words: str, arguments: Sequence[Any]) -> str:
        # Below each author stands an address.
        people = ", ".join(each.partition(_ROW)[0].strip() for each in words.split(_AND))
        words = " ".join(words.replace(_ROW, " ").replace(_AND, ";").split())
        if name in _FRONT:
            self.fields.setdefault(
                name, re.sub(r"\$.*?\$", "", people) if name == "author" else words
            )
        if name in _LEVELS:
            return f"\n\n{'#' * _LEVELS[name]} {words}\n\n"
        if name in ("caption", "author", "date"):
            return f"\n\n{words}\n\n"
        if name in ("item", "bibitem"):
            return f"\n{'1.' if self._inside[-1] == 'enumerate' else '-'} {words} "
        if name in ("footnote", "thanks"):
            return "" if self._inside[-1] in _FRONT else f" ({words})"
        if "cite" in name or name.endswith("ref"):
            return f"[{words}]"
        if name == "multicolumn":
            span = self._words(arguments[1:2]).strip()
            more = int(span) - 1 if re.fullmatch("[1-9][0-9]?", span) else 0
            return words + (_CELL + repeated(words)) * more
        if name.endswith("script"):
            return shifted(words, "up" if name == "textsuperscript" else "down")
        return struck(words) if name in ("sout", "st") else words

    def environment_node_to_text(self, node: Any) -> str:
        name = node.environmentname
        if name in _LEFT_OUT:
            self.left_out[_LEFT_OUT[name]] += 1
            return ""
        if _FORMULA.fullmatch(name):
            return f"\n\n$$ {self.math_node_to_text(node)} $$\n\n"
        text = self._words(node.nodelist, name).strip()
        if name in _TABLES and not _TABLES.keys().isdisjoint(self._inside):
            return re.sub(f"[{_CELL}{_ROW}]", " ", text)  # It only breaks a cell's lines.
        if name in _TABLES:
            text = markdown_table(row.split(_CELL) for row in text.split(_ROW))[0]
        heading = {"abstract": "## Abstract", "thebibliography": "## References"}.get(name, "")
        return f"\n\n{heading}\n\n{text}\n\n"
