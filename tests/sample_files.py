"""Small files of each binary format, built for a test."""

import io
import zipfile

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"
PICTURE = "picture"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(body, **parts):
    document = f'<w:document xmlns:w="{WORD}" xmlns:m="{MATH}"><w:body>{body}</w:body></w:document>'
    return zipped({"word/document.xml": document, **parts})


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def column(lines, x=72, y=700, size=10):
    """Lines drawn down a PDF page."""
    return [(x, y - n * size * 1.2, size, line) for n, line in enumerate(lines)]


def pdf(*pages, info="", trailer="", before="", entries="", letters=""):
    """Each page is a list of `(x, y, size, text)`, drawn in that order, or is `PICTURE`.

    `entries` go into each page's dictionary, and `letters` is the font's map to Unicode.
    """
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding /WinAnsiEncoding"
    font += f" /ToUnicode {4 + 2 * len(pages)} 0 R >>" if letters else " >>"
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< {info} >>",
    ]
    for page in pages:
        if page == PICTURE:
            drawn = "612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI"
        else:
            drawn = "\n".join(f"BT /F {s} Tf {x} {y} Td ({text}) Tj ET" for x, y, s, text in page)
        drawn = f"{before}\n{drawn}"
        objects.append(
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {len(objects) + 2} 0 R"
            f" /Resources << /Font << /F {font} >> >> {entries}>>"
        )
        objects.append(f"<< /Length {len(drawn)} >>\nstream\n{drawn}\nendstream")
    objects += [f"<< /Length {len(letters)} >>\nstream\n{letters}\nendstream"] if letters else []
    text, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    return (
        f"{text}xref\n0 {size}\n{table}trailer\n<< /Size {size} /Root 1 0 R /Info 3 0 R {trailer}>>"
        f"\nstartxref\n{len(text)}\n%%EOF\n"
    ).encode("cp1252")
