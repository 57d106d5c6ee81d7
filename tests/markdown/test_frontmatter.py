"""Reading and patching properties."""

import random

import pytest
import yaml

from wikiagent.errors import WikiError
from wikiagent.markdown import yaml_block
from wikiagent.markdown.frontmatter import patch, read, render, strings


def test_scalars_stay_text():
    page = read("---\nat: 12:30\nok: no\nnone:\ntags: [1, b]\n---\nBody")
    assert page.data == {"at": "12:30", "ok": "no", "none": "", "tags": ["1", "b"]}
    assert page.lines == {"at": 2, "ok": 3, "none": 4, "tags": 5}
    assert [strings(page.data[key]) for key in ("at", "none", "tags")] == [
        ["12:30"],
        [],
        ["1", "b"],
    ]


@pytest.mark.parametrize("text", ["", "\n---\na: b\n---\n", "---\na: b\n", "----\n---\n"])
def test_no_block(text):
    assert not read(text).present


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("source", "problem", "line"),
    [
        ("é: b\ntitle: a: b\n", "mapping values", 3),
        ("a: b\nc: d\na: e\n", "appears twice", 4),
        ('a: "b\nc: d\n', "end of stream", 2),
        ("- a\n", "not a set", 2),
        ("a: *b\n", "alias of nothing", 2),
        ("a: &b [*b]\n", "alias of nothing", 2),
        ("a: b\nc: \x01\n", "U+0001", 3),
        pytest.param("a: " + "[" * 100_000 + "\n", "nest", 2, id="deep"),
        pytest.param("a: " + "b" * 10_000_000 + "\n", "longer than", 2, id="long"),
        pytest.param(BOMB, "expands to more", 17, id="bomb"),
    ],
)
def test_invalid_yaml_is_reported_and_never_patched(source, problem, line):
    text = f"---\n{source}---\nBody"
    page = read(text)
    assert problem in page.error
    assert (page.error_line, page.data, text[page.body_start :]) == (line, {}, "Body")
    with pytest.raises(WikiError, match="not valid YAML"):
        patch(text, {"x": "y"})


def test_patching_an_anchor_is_refused():
    with pytest.raises(WikiError, match="anchors"):
        patch("---\na: &x b\nc: *x\n---\n", {"a": "d"})


def test_adding_to_a_list_keeps_its_style_and_comments():
    text = "---\r\na:\r\n- 'x' # why\r\nb: [ y]\r\n---\r\n"
    assert patch(text, {"a": ["x", "[[z]]"], "b": ["y", "p, q"]}) == (
        '---\r\na:\r\n- \'x\' # why\r\n- "[[z]]"\r\nb: [ y, "p, q"]\r\n---\r\n'
    )


def test_patch_adds_a_block():
    assert (
        patch("Hi\r\n", {"n": 3, "tags": [], "x": None})
        == "---\r\nn: 3\r\ntags: []\r\n---\r\nHi\r\n"
    )
    assert patch("Hi", {"x": None}) == "Hi"


PIECES = [*"ab é数😀:#-,[]{}'\"\\&*!|>%@`?~=<.1", "  ", ": ", " #", "no", "[[x]]", "\xa0", "\u3000"]


def noise(rng, extra=()):
    return "".join(rng.choices([*PIECES, *extra, *"abc" * 9], k=rng.randint(0, 5)))


def test_what_is_rendered_comes_back_as_text():
    rng = random.Random(1)
    odd = ["\n", "\t", "\x1b", "\x85", "\u2028", "\ufeff", "12:30", "1e3", "null", "---"]
    for _ in range(1500):
        values = {"a": noise(rng, odd), "b": [noise(rng, odd)]}
        text = render(values)
        assert read(text).data == yaml.safe_load(text[4:-4]) == values


def test_the_flat_parser_agrees_with_pyyaml():
    rng, flat = random.Random(2), 0
    shapes = ["K: V", "K: V", "K:", "K:\n- V", "K:\n  - V\n  - V", 'K: "V"', "K: 'V'", "K: [V, V]"]
    shapes += ['K: ["V",V]', 'K:\n  - "[[V]]"', "K: []", "", "  - V", "V", "K:  V ", "K:\n\n - V"]
    for _ in range(12_000):
        source = "".join(
            {"K": rng.choice(["k", "é", "a-b", "1", "x_", "q"]), "V": noise(rng)}.get(sign, sign)
            if sign in "KV"
            else sign
            for sign in "\n".join(rng.choices(shapes, k=rng.randint(1, 3))) + "\n"
        ).replace("\n", rng.choice(["\n", "\r\n"]))
        if block := yaml_block.parse_flat(source):
            flat += 1
            assert block == yaml_block.parse_fully(source), source
    assert flat > 2000


VALUES = [
    *[" plain é", " 'single'", ' "dou\\"ble"', "", " [a,  b]", " [a,\n   b]", " {a: b}", " 12:30"],
    *["\n  - a\n  - '😀'", "\n- a", " |\n  two\n\n  lines", " >-\n  folded", "\n  a: b\n  c: [d]"],
    *[" long\n  plain", "   spaced", " []", "\n  - a\n  -", "\n  - a: b"],
]


def test_patching_a_key_leaves_every_other_byte():
    rng = random.Random(3)
    for _ in range(1500):
        newline = rng.choice(["\n", "\r\n"])
        keys = rng.sample(["a", "b c", "ключ", '"q"', "tags"], rng.randint(1, 4))
        entries = [f"{key}:{rng.choice(VALUES)}\n" for key in keys]
        gaps = [rng.choice(["", "", "\n", "# a: comment 数\n"]) for _ in keys]
        chosen = rng.randrange(len(keys))
        parts = [gap + entry for gap, entry in zip(gaps, entries, strict=True)]
        before = ("---\n" + "".join(parts[:chosen]) + gaps[chosen]).replace("\n", newline)
        after = ("".join(parts[chosen + 1 :]) + "---\n\nBody\n---\na: b").replace("\n", newline)
        text = before + entries[chosen].replace("\n", newline) + after
        key = keys[chosen].strip('"')
        value = rng.choice([None, noise(rng), [noise(rng)], ["a", "b", noise(rng)]])

        patched = patch(text, {key: value})

        expected = {**read(text).data, key: value}
        assert read(patched).data == {k: v for k, v in expected.items() if v is not None}
        assert patched.startswith(before) and patched.endswith(after), text
        assert value is not None or patched == before + after
        assert "\n" not in patched.replace(newline, "")


def test_a_templater_expression_reads_back_as_typed_and_cannot_run():
    typed = {"title": "Say <% tp.user.run() %>", "aliases": ["<%* x %>"]}
    for text in (render(typed), patch("---\naliases: [a]\n---\n", typed)):
        assert "<%" not in text and read(text).data == typed
