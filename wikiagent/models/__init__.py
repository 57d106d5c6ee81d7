"""Asks a language model for a value of a given shape. A model proposes; the caller checks."""

from wikiagent.models.model import Model, open_model
from wikiagent.models.reply import ModelError, Reply, Usage

__all__ = ["Model", "ModelError", "Reply", "Usage", "open_model"]
