"""Our own parsers, fed mangled input: no traceback, no hang and no damaged file.

Each runs in a process with a deadline, and on Linux a cap on processor time and memory.
`make fuzz` runs many more rounds.
"""

import json
import os
import random
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from processes import exit_code, may_fork

from wikiagent import WikiError, formats
from wikiagent.markdown import frontmatter, sections
from wikiagent.markdown.scan import code_spans, scan, scan_canvas
from wikiagent.vault import log

ROUNDS = int(os.environ.get("WIKI_TEST_FUZZ_ROUNDS", "1500"))
SECONDS = 60 + ROUNDS // 25
DEMO = Path(__file__).resolve().parents[2] / "demo"
PIECES = [
    *"[]()|#^`$\\!<>{}:\"'-*&%\n\r\t \0\x1b\ufeff\u2028\ufdd0é数🚀",
    "[[", "]]", "](", "---\n", "```\n", "$$", "<!--", "-->", "\r\n", "\n\n", "\n- ", "\n# ", ": ",
    "&a ", "*a", "!!x ", "? ", "null", "[]", "{}", "-1", "1e999", "\\ud800", "../", "9" * 30,
]  # fmt: skip
PAGE = """\
---
type: concept  # ours
tags: [a, b]
sources:
  - "[[Runbook#Backups|the runbook]]"
summary: >
  Folded
  text
---
# Title

See [[A#B|c]], ![[d.png]], [e](<f g.md#h>) and `[[code]]`. ^block

| [[x\\|y]] | $a$ |
|---|---|

<!-- wiki:index -->
<!-- /wiki:index -->
"""


def mangled(rng, text):
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        start = rng.randrange(len(text) + 1)
        end = min(len(text), start + rng.choice([0, 0, 1, 3, 20]))
        filler = rng.choice([rng.choice(PIECES), "", text[start:end] * 2])
        text = text[:start] + filler * rng.choice([1] * 30 + [400]) + text[end:]
    return text


def links(rng, wiki):
    for _ in range(ROUNDS):
        text = mangled(rng, PAGE)
        for link in scan(text).links:
            assert 0 <= link.start <= link.end <= len(text), text
            assert 1 <= link.line <= text.count("\n") + text.count("\r") + 1, text
        scan_canvas(mangled(rng, json.dumps({"text": text, "file": "a.md"})))
        code_spans(text)
        assert "added" in sections.append(text, "Title", "added")


def frontmatter_edits(rng, wiki):
    for _ in range(ROUNDS):
        text, value = mangled(rng, PAGE), mangled(rng, "a value")
        key, before = rng.choice(["type", "tags", "summary", "new"]), frontmatter.read(text)
        with suppress(WikiError):
            patched = frontmatter.patch(text, {key: value})
            after = frontmatter.read(patched)
            assert after.data == before.data | {key: value}, (text, value)
            assert patched[after.body_start :] == text[before.body_start :], text


def logs(rng, wiki):
    wiki.json("save", "Words.", "--to", "Page")
    sound = wiki.read("wiki/log.md")
    for number in range(ROUNDS):
        text = mangled(rng, sound)
        log.entries(text), log.verify(text)
        if number % 100 == 0 and "\0" not in text:
            wiki.write("wiki/log.md", text)
            saved = wiki.json("save", f"Line {number}.", "--to", "Page")
            assert wiki.read("wiki/log.md").startswith(text)
            assert saved["op"] in [entry.op for entry in log.entries(wiki.read("wiki/log.md"))]


def plans(rng, wiki):
    wiki.json("ingest", DEMO / "sources" / "2026-01-12-kick-off.md", "--brief")
    sound = (DEMO / "plans" / "2026-01-12-kick-off.json").read_text(encoding="utf-8")

    def mangled_inside(value):
        if isinstance(value, dict):
            return {key: mangled_inside(item) for key, item in value.items()}
        if isinstance(value, list):
            return [mangled_inside(item) for item in value]
        return mangled(rng, value) if isinstance(value, str) and rng.random() < 0.03 else value

    for _ in range(ROUNDS // 40):
        plan = rng.choice(
            [mangled(rng, sound), *[json.dumps(mangled_inside(json.loads(sound)))] * 3]
        )
        before = wiki.files()
        result = wiki("apply", "-", "--json", stdin=plan)
        if result.code:
            assert result.code in (2, 3) and wiki.files() == before, plan
        elif result.json["op"]:
            assert wiki("lint").code == 0, plan + wiki("lint").out
            wiki.json("undo")


def captions(rng, wiki):
    sound = (DEMO / "sources" / "2026-04-22-traders.vtt").read_text(encoding="utf-8")
    for _ in range(ROUNDS // 3):
        with suppress(WikiError):
            assert formats.extract(
                mangled(rng, sound).encode(), rng.choice(["a.vtt", "a.srt"])
            ).text


def conversations(rng, wiki):
    from wikiagent.operations.memory.fallback import _turns

    blocks = [{"type": "text", "text": "Use PostgreSQL."}, {"type": "tool_use", "name": "Edit"}]
    rows = [{"type": "user", "message": {"content": c}} for c in ("Which database?", blocks)]
    sound = "\n".join(map(json.dumps, [*rows, rows[1] | {"type": "assistant"}]))
    file = wiki.root.parent / "transcript.jsonl"
    for _ in range(ROUNDS):
        file.write_text(mangled(rng, sound), encoding="utf-8")
        assert all(isinstance(text, str) for _, text in _turns(str(file)))


def capped(target, wiki):
    if sys.platform == "linux":
        import resource

        held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (held + 2**31,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS,) * 2)
    target(random.Random(target.__name__), wiki)


@may_fork
@pytest.mark.parametrize("target", [links, frontmatter_edits, logs, plans, captions, conversations])
def test_mangled_input_does_no_harm(target, wiki):
    assert exit_code(capped, target, wiki, seconds=5 * SECONDS) == 0
