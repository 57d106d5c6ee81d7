from wikiagent.markdown.items import ancestors, items

MINUTES = """---
date: 2024-03-04
---
# Minutes

## RFC 41

- Ana: it is too early
  to say.
    - Postponed until 3.0.
- Lunch

Votes were:

| Name | Vote |
|---|---|
| Ana | no |

```
- not a bullet

# nor a heading
```
"""


def test_each_item_is_a_slice_under_what_gives_its_subject():
    for text in (MINUTES, MINUTES.replace("\n", "\r\n")):
        found = items(text)
        for item in found:
            assert text[item.start : item.end] == item.text
            assert item.text.split("\n")[0].strip() in text.split("\n")[item.line - 1]
        under = {i.text[:12]: [found[at].text[:8] for at in ancestors(found, i)] for i in found}
        assert under["- Postponed "] == ["- Ana: i", "## RFC 4", "# Minute"]
        assert under["- Lunch"] == ["## RFC 4", "# Minute"]
        assert under["| Ana | no |"][0] == "| Name |"
        assert [i.kind for i in found[-3:]] == ["row", "row", "code"]


def test_only_long_prose_is_cut_into_sentences():
    assert len(items("One is here. Two is here.")) == 1
    found = items("A sentence of some length is here. " * 12)
    assert [item.block for item in found] == [0] * 12


def test_a_toml_header_is_no_item():
    post = "+++\n# a remark\ntitle = 'Walrus'\n\n[extra]\n+++\nIt sleeps.\n"
    for text in (post, post.replace("\n", "\r\n")):
        assert [(item.line, item.text) for item in items(text)] == [(7, "It sleeps.")]
