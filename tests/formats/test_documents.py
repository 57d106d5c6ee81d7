"""Real files from other programs."""

import pytest

from wikiagent.errors import WikiError
from wikiagent.formats import extract


@pytest.mark.parametrize(
    ("name", "title", "words"),
    [
        ("two-column-paper.pdf", "FEDformer: Frequency", "problem of gradient vanishing"),
        ("SPARSE-2024-INV-1234_borderless_table.pdf", "INVENTORY", "|  | B-07 |  | 289 | -23 |"),
        ("test.pdf", "test", "three reasons confirming its general feasibility"),
        ("test.docx", "AutoGen: Enabling", "# Abstract"),
        ("equations.docx", "equations", r"\frac{mλ}{a}"),
        ("test.epub", "Test EPUB Document", "> This is a blockquote"),
        ("test_blog.html", "Does Model and Inference", "## Experiment Setup"),
        ("test_wikipedia.html", "Microsoft", "| Founders | Bill Gates, Paul Allen |"),
        ("test_mskanji.csv", "test mskanji", "| 髙橋淳 | 35 | 名古屋 |"),
        ("test_notebook.ipynb", "Test Notebook Title", "print(42)"),
        ("peps/pep-0426.rst", "PEP 426: Metadata", "Status: Withdrawn"),
    ],
)
def test_real_documents(name, title, words, shared):
    document = extract((shared / "documents" / name).read_bytes(), name)
    assert document.title.startswith(title)
    assert words in document.text


@pytest.mark.parametrize(
    ("name", "code"),
    [("random.bin", "binary")],
)
def test_real_refusals(name, code, shared):
    with pytest.raises(WikiError) as caught:
        extract((shared / "documents" / name).read_bytes(), name)
    assert caught.value.code == code
