"""LaTeX is read as the paper that it prints."""

import pytest

from wikiagent.errors import WikiError
from wikiagent.formats import extract

PAPER = r"""\documentclass{article}
\usepackage[utf8]{inputenc}
\newcommand{\ours}{\textsc{Heron}\xspace}
\title{\ours: Counting\\ Birds}
\author{Zo\"e Marsh\thanks{Paid by a grant.} \\ Fell College \And Li Wei \\ Tarn University}
\date{3 April 2023}
\begin{document}
\maketitle
\begin{abstract}
  \ours counts 95\% of the birds~\citep[p.~3]{marsh20},
  % It counts 99 of them.
  in $O(n^2)$ steps.
\end{abstract}
\section{Results}\label{sec:results}
It takes \sout{nine} two hours\footnote{On one core.} with \other{} installed.
\iffalse It never fails. \fi

\begin{table}[ht]
\caption{Errors.}
\begin{tabular}{l|rr}
\toprule
Model & \multicolumn{2}{c}{Error} \\ \cmidrule(lr){2-3}
\ours & \textbf{4.5} &
  6.1 \\
R\&D & 7 & 8 \\ \bottomrule
\end{tabular}
\end{table}
\includegraphics[width=3cm]{bird}
\begin{itemize}
  \item See \url{https://example.org/a%20b~c}.
  \item Run \verb|count %d|.
\end{itemize}
\begin{verbatim}
  x = 5 % 2
\end{verbatim}
\end{document}
Old notes.
"""


def text_of(latex):
    return extract(latex.encode(), "a.tex").text


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_paper(end):
    paper = extract(PAPER.replace("\n", end).encode(), "main.tex")
    assert (paper.title, paper.author) == ("Heron: Counting Birds", "Zoë Marsh, Li Wei")
    assert paper.published == "2023-04-03"
    assert paper.summary == "Heron counts 95% of the birds [marsh20], in $O(n^2)$ steps."
    assert paper.text.partition("## Results\n\n")[2] == (
        "It takes ~~nine~~ two hours (On one core.) with \\other installed.\n\nErrors.\n\n"
        "| Model | Error | Error |\n| --- | --- | --- |\n| Heron | 4.5 | 6.1 |\n| R&D | 7 | 8 |\n\n"
        "- See https://example.org/a%20b~c.\n- Run `count %d`.\n\n```\n  x = 5 % 2\n```\n"
    )
    assert paper.left_out == {"comment(s)": 2, "picture(s)": 1}


@pytest.mark.parametrize(
    "rest", ["{", "}", r"\end{x}", r"\begin{tabular}", r"\frac", r"\cite", "$"]
)
def test_a_flaw_loses_no_words(rest):
    assert "Birds fly." in text_of(f"Birds fly. {rest}")
    assert "Fish swim." in text_of(f"{rest}{{}}{{}}\n\nFish swim.")


def test_endless_nesting_is_refused():
    with pytest.raises(WikiError, match="nest"):
        text_of("{" * 5000 + "deep")
