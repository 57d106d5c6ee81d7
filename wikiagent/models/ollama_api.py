"""Asks Ollama: through its OpenAI route, and through its own when the context proves too small.

Only its own route can set the context. Doing so always would reload a model that others use.
"""

import re

from pydantic import BaseModel

from wikiagent.models import failures, openai_api
from wikiagent.models.reply import ModelError, Reply, Usage
from wikiagent.models.settings import ModelSettings
from wikiagent.text.scripts import KANA_AND_HAN

check = openai_api.check

_CONTEXT_STEP = 8192
"""Each other size of context loads the model again, so there are few."""


def complete(model: ModelSettings, system: str, prompt: str, schema: type[BaseModel]) -> Reply[str]:
    try:
        # Thinking is on by default, and would spend the context and the reply's tokens.
        reply = openai_api.complete(model, system, prompt, schema, reasoning_effort="none")
        return _unless_cut(model, prompt, reply)
    except ModelError as error:
        stopped_early = (
            error.code == "model-truncated" and error.usage.output_tokens < model.max_tokens
        )
        if error.code != "model-context" and not stopped_early:
            raise
        if not (reply_again := _ask_with_context(model, system, prompt, schema, error.usage)):
            raise
        return reply_again


def _ask_with_context(
    model: ModelSettings, system: str, prompt: str, schema: type[BaseModel], spent: Usage
) -> Reply[str] | None:
    """Ask in a context that holds the prompt and the reply. None if the server will not."""
    import httpx

    # Few texts take more than a token for every two bytes.
    needed = len(f"{system}{prompt}".encode(errors="replace")) // 2 + model.max_tokens
    context = -(-needed // _CONTEXT_STEP) * _CONTEXT_STEP
    request = {
        "model": model.name,
        "messages": openai_api.messages(system, prompt),
        "format": openai_api.strict_schema(schema),
        "think": False,
        "stream": False,
        "options": {"num_ctx": context, "num_predict": model.max_tokens},
    }
    try:
        answer = httpx.post(
            openai_api.base_url(model).removesuffix("/v1") + "/api/chat",
            json=request,
            headers={"Authorization": f"Bearer {model.key}"} if model.key else None,
            timeout=model.timeout,
        ).json()
        text = str(answer["message"]["content"])
        usage = Usage(int(answer.get("prompt_eval_count", 0)), int(answer.get("eval_count", 0)))
    except httpx.TimeoutException:
        raise failures.timed_out(model) from None
    except (httpx.HTTPError, ValueError, KeyError, TypeError):
        return None
    _unless_cut(model, prompt, Reply(text, usage))
    if answer.get("done_reason") == "length":
        raise failures.truncated(model, spent + usage)
    return Reply(text, spent + usage)


def _unless_cut(model: ModelSettings, prompt: str, reply: Reply[str]) -> Reply[str]:
    """Return the reply, unless Ollama dropped part of the prompt, as it does without a word."""
    spaced, ideographs = re.subn(f"[{KANA_AND_HAN}]", " ", prompt)
    # No tokenizer takes fewer: one for a word, and 0.45 for a character of Chinese or Japanese.
    fewest = len(re.findall(r"\w+", spaced)) + 0.45 * ideographs
    if 2000 <= (read := reply.usage.input_tokens) < fewest:
        raise failures.too_long(model, f"it read only {read} tokens", reply.usage)
    return reply
