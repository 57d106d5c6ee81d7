"""Asks a model for a checked value, in the same way for every back end."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from wikiagent.models import failures
from wikiagent.models.reply import ModelError, Reply, UnusableReply
from wikiagent.models.settings import BACKENDS, ModelSettings, model_settings
from wikiagent.templates import template

Shape = TypeVar("Shape", bound=BaseModel)


def open_model(spec: str) -> "Model":
    """Return the model that `spec` names. Its package, key or command is checked, offline."""
    settings = model_settings(spec)
    import_module(f"wikiagent.models.{BACKENDS[settings.backend].module}").check(settings)
    return Model(settings)


@dataclass(frozen=True)
class Model:
    settings: ModelSettings

    @property
    def name(self) -> str:
        return self.settings.label

    @property
    def room(self) -> int:
        """About how many characters the system prompt and the prompt may hold together."""
        return self.settings.room

    def ask(
        self,
        system: str,
        prompt: str,
        schema: type[Shape],
        check: Callable[[Shape], Sequence[str]] = lambda _: (),
    ) -> Reply[Shape]:
        """Return a value in which `check` finds no fault, or raise a `ModelError`.

        A reply that is cut off, malformed or faulty gets one round of repair.
        """
        try:
            return self._ask_once(system, prompt, schema, check)
        except UnusableReply as error:
            first = error
        # The reply had its own space in the context, so it may take the prompt a little over.
        fits = len(system) + len(prompt) + len(first.text) <= self.room * 1.2
        repair = template(
            "models/repair.md",
            prompt=prompt,
            reply=first.text if fits and first.text else "(not shown)",
            faults="\n".join(f"- {fault[:500]}" for fault in first.faults[:50]),
        )
        try:
            second = self._ask_once(system, repair, schema, check)
        except ModelError as error:
            raise ModelError(error.code, error.message, first.usage + error.usage) from None
        return Reply(second.value, first.usage + second.usage)

    def _ask_once(
        self, system: str, prompt: str, schema: type[Shape], check: Callable[[Shape], Sequence[str]]
    ) -> Reply[Shape]:
        backend = import_module(f"wikiagent.models.{BACKENDS[self.settings.backend].module}")
        reply: Reply[str] = backend.complete(self.settings, system, prompt, schema)
        # Servers that only suggest the schema let a model think aloud and fence its JSON.
        text = re.sub(r"(?s)^\s*<think>.*?</think>", "", reply.value).strip()
        text = re.sub(r"(?s)^[^{`]*```(?:json)?\n(.*)```[^`]*$", r"\1", text)
        try:
            value = schema.model_validate_json(text)
        except ValidationError as error:
            faults = [
                f"{'.'.join(map(str, fault['loc'])) or 'the reply'}: {fault['msg']}"
                for fault in error.errors()
            ]
        else:
            if not (faults := list(dict.fromkeys(check(value)))):
                return Reply(value, reply.usage)
        raise failures.invalid(self.settings, reply.usage, text, faults)
