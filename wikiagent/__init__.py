"""An Obsidian-compatible Markdown wiki for a person and their AI agents."""

# Hooks import this package on every prompt, so even `typing` waits until it is needed.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from wikiagent.api import Wiki
    from wikiagent.errors import Refused, WikiError

__version__ = "0.2.0"
__all__ = ["Refused", "Wiki", "WikiError"]

_HOMES = {"Wiki": "api", "WikiError": "errors", "Refused": "errors"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'wikiagent' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"wikiagent.{_HOMES[name]}"), name)
