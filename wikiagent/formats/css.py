"""Works out the few style properties that change what a web page says."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

_WANTED = re.compile(
    r"text-decoration(?:-line)?|vertical-align|font-variant-position|display|list-style(?:-type)?"
    r"|(?:margin|padding)(?:-left|-right)?|position|top|bottom"
)
_NAME = re.compile(r"[.#]([\w-]+)")
_OF_BOXES = ("margin", "padding", "position", "top", "bottom")
_BOXED = {"span", "a", "label", "time", "b", "strong", "small"}


def style_of(element: Any) -> dict[str, str]:
    """Return the properties in an element's `style`."""
    if not (style := element.get("style")):
        return {}
    pairs = (each.partition(":") for each in style.lower().replace("!important", "").split(";"))
    return {name.strip().removesuffix("-line"): value.strip() for name, _, value in pairs}


def apply_sheets(root: Any, linked: Iterable[str] = ()) -> None:
    """Copy the rules of the page's sheets, and of `linked` ones, into its elements' `style`."""
    if not (sheets := [*linked, *root.xpath("//style[not(@media='print')]/text()")]):
        return
    import cssselect

    translator = cssselect.HTMLTranslator()
    names = set(" ".join(root.xpath("//@class|//@id")).split())
    rules = []
    for selectors, declared in _rules("\n".join(sheets)):
        # Most of a site's rules are for its other pages.
        for text in selectors.split(","):
            if names.issuperset(_NAME.findall(text.partition(":not")[0])):
                try:
                    (selector,) = cssselect.parse(text)
                    if not selector.pseudo_element:
                        found = root.xpath(translator.selector_to_xpath(selector))
                        rules.append((selector.specificity(), found, declared))
                except (cssselect.SelectorError, ValueError, SyntaxError):
                    continue
    # The strongest rule is put in first, and so stands last.
    for _, elements, declared in sorted(rules, key=lambda rule: rule[0])[::-1]:
        for element in elements:
            if (own := _for_element(element, declared)) and len(element.get("style", "")) < 2000:
                element.set("style", f"{own};{element.get('style', '')}")


def _for_element(element: Any, declared: list[str]) -> str:
    boxed = element.tag in _BOXED
    return ";".join(d for d in declared if boxed or not d.startswith(_OF_BOXES))


def _rules(sheet: str) -> Iterator[tuple[str, list[str]]]:
    """Yield each rule's selectors and wanted declarations."""
    import tinycss2

    rules = tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)
    for rule in rules:
        if rule.type == "at-rule" and rule.content:
            condition = tinycss2.serialize(rule.prelude).strip()
            if rule.lower_at_keyword == "layer" or condition in ("screen", "all", "only screen"):
                rules += tinycss2.parse_rule_list(rule.content)
        elif rule.type == "qualified-rule":
            declared = [
                f"{each.lower_name}:{tinycss2.serialize(each.value).strip()}"
                for each in tinycss2.parse_blocks_contents(rule.content)
                if each.type == "declaration" and _WANTED.fullmatch(each.lower_name)
            ]
            # What a sheet hides, such as a closed tab, a click shows.
            if declared := [each for each in declared if each != "display:none"]:
                yield tinycss2.serialize(rule.prelude), declared
