"""Reads `templates/`: all the prose that is installed or sent to a model."""

import os

_PACKAGE = os.path.dirname(__file__)


def template_path(name: str) -> str:
    # A checkout keeps the folder at its top level; the wheel has it inside the package.
    for parts in ((_PACKAGE, "template_files"), (os.path.dirname(_PACKAGE), "templates")):
        if os.path.isdir(folder := os.path.join(*parts)):
            return os.path.join(folder, *name.split("/"))
    raise FileNotFoundError(f"The templates are missing from {_PACKAGE}; reinstall wikiagent.")


def template(name: str, /, **values: object) -> str:
    """Return the text of `templates/NAME`, with each `{{key}}` filled in."""
    with open(template_path(name), encoding="utf-8") as file:
        return fill(file.read(), **values)


def fill(text: str, /, **values: object) -> str:
    """Return a template's text with each `{{key}}` filled in."""
    import re

    # One pass, so that a value which holds `{{key}}` stays text.
    return re.sub(r"\{\{(\w+)\}\}", lambda m: str(values.get(m[1], m[0])), text)
