"""Finds the settings of a named model. Servers, commands and keys never come from a vault."""

import os
import re
from dataclasses import dataclass
from typing import NamedTuple

from wikiagent.errors import WikiError
from wikiagent.vault.user import user_file, user_settings


class Backend(NamedTuple):
    module: str  # has `check(model)` and `complete(model, system, prompt, schema) -> Reply[str]`
    key_env: str
    room: int
    max_tokens: int


BACKENDS = {
    "anthropic": Backend("anthropic_api", "ANTHROPIC_API_KEY", 120_000, 16_000),
    "claude": Backend("claude_cli", "", 120_000, 32_000),
    "openai": Backend("openai_api", "OPENAI_API_KEY", 60_000, 16_000),
    # Ollama's context is 4,096 tokens unless the user raised it.
    "ollama": Backend("ollama_api", "", 8_000, 4_000),
}
_NUMBERS = {"room": 1000, "max_tokens": 1, "retries": 0, "timeout": 1}


@dataclass(frozen=True)
class ModelSettings:
    label: str  # as the user typed it
    backend: str
    name: str
    key_env: str
    room: int
    max_tokens: int
    url: str
    command: str
    retries: int
    timeout: int

    @property
    def key(self) -> str:
        return os.environ.get(self.key_env, "").strip() if self.key_env else ""

    @property
    def key_advice(self) -> str:
        if self.backend == "claude":
            return "Run `claude` and log in"
        return f"Set {self.key_env}" if self.key_env else "Name its variable in `key_env`"


def model_settings(spec: str) -> ModelSettings:
    """Return the settings for `BACKEND:NAME`, or for a table under the user's `[models]`."""
    named = user_settings().table("models")
    table = named.table(spec).only("model", "url", "key_env", "command", *_NUMBERS)
    meant = table.get("model", spec)
    kind, _, name = meant.partition(":")
    if kind not in BACKENDS or not (name or kind == "claude"):
        yours = "".join(f"{other}, " for other in named if other != spec)
        raise WikiError(
            "unknown-model",
            f"'{meant}' names no model. Use {yours}claude, claude:NAME, anthropic:NAME, "
            f"openai:NAME or ollama:NAME, or add a table under [models] in {user_file()}.",
        )
    backend = BACKENDS[kind]
    url = table.get("url", "")
    if url and not re.match(r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d{1,5})?(?:/|$)", url):
        raise table.fault("url", "must be an address such as http://127.0.0.1:8080/v1")
    model = ModelSettings(
        label=spec,
        backend=kind,
        name=name,
        url=url,
        # A service's key must not follow the user to some other server.
        key_env=table.get("key_env", "" if url else backend.key_env),
        command=table.get("command", "claude"),
        room=table.get("room", backend.room),
        max_tokens=table.get("max_tokens", backend.max_tokens),
        retries=table.get("retries", 2),
        timeout=table.get("timeout", 600),
    )
    for key, least in _NUMBERS.items():
        if getattr(model, key) < least:
            raise table.fault(key, f"must be at least {least}")
    return model
