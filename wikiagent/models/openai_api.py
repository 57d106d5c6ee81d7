"""Asks any server of OpenAI's chat API. The SDK retries 429, 5xx and time-outs."""

import os
import re
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel

from wikiagent.errors import missing_extra
from wikiagent.models import failures
from wikiagent.models.reply import Reply, Usage
from wikiagent.models.settings import ModelSettings

_OPENAI = "https://api.openai.com/v1"


def check(model: ModelSettings) -> None:
    if not find_spec("openai"):
        raise missing_extra("openai", f"The model {model.label}")
    # A local server needs no key.
    if not model.key and (base_url(model) == _OPENAI or (model.url and model.key_env)):
        raise failures.unavailable(model, f"has no key. {model.key_advice}")


def complete(
    model: ModelSettings, system: str, prompt: str, schema: type[BaseModel], **wishes: str
) -> Reply[str]:
    """Return the reply's text. `wishes` are parameters to go without if the server objects."""
    import openai

    shape = {"name": schema.__name__, "schema": strict_schema(schema), "strict": True}
    # OpenAI's newer models reject the old name; other servers may know only that.
    limit = "max_completion_tokens" if base_url(model) == _OPENAI else "max_tokens"
    request: dict[str, Any] = {
        "model": model.name,
        "messages": messages(system, prompt),
        "response_format": {"type": "json_schema", "json_schema": shape},
        limit: model.max_tokens,
        **wishes,
    }
    with openai.OpenAI(
        # Given no key, the SDK would look for the user's own and send it to any `url`.
        api_key=model.key or "none",
        base_url=base_url(model),
        timeout=model.timeout,
        max_retries=model.retries,
    ) as client:
        try:
            completion = _create(client, request)
        except openai.APITimeoutError:
            raise failures.timed_out(model) from None
        except openai.APIConnectionError:
            raise failures.unreachable(model, client.base_url.host, client.base_url.port) from None
        except openai.APIStatusError as error:
            raise failures.by_status(model, error.status_code, error.body) from None
        except (openai.OpenAIError, ValueError):
            raise failures.not_a_reply(model) from None
    if not getattr(completion, "choices", None) or not completion.choices[0].message:
        raise failures.not_a_reply(model)
    choice, used = completion.choices[0], completion.usage
    usage = Usage(used.prompt_tokens or 0, used.completion_tokens or 0) if used else Usage()
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise failures.refused(model, usage, choice.message.refusal or "a content filter")
    if choice.finish_reason == "length":
        raise failures.truncated(model, usage)
    return Reply(str(choice.message.content or ""), usage)


def _create(client: Any, request: dict[str, Any]) -> Any:
    """Send the request, and again in another form while the server objects to a parameter."""
    import openai

    try:
        # `parse` would raise on a malformed reply, and hide its text and its cost.
        return client.chat.completions.create(**request)
    except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
        again, said = dict(request), str(error.body)
        if "max_tokens" in again and "max_completion_tokens" in said:
            again["max_completion_tokens"] = again.pop("max_tokens")
        elif "reasoning_effort" in again and re.search(r"(?i)think|reasoning", said):
            del again["reasoning_effort"]
        else:
            raise
        return _create(client, again)


def messages(system: str, prompt: str) -> list[dict[str, str]]:
    return [{"role": "system", "content": system}, {"role": "user", "content": prompt}]


def strict_schema(schema: type[BaseModel]) -> Any:
    """Return the JSON Schema that a server is to hold the reply to."""
    import openai

    return _without_large_bounds(openai.pydantic_function_tool(schema)["function"]["parameters"])


def _without_large_bounds(schema: Any) -> Any:
    """Return the schema without its large length limits.

    llama.cpp drops a whole schema for one of them. The reply is still checked against them.
    """
    if isinstance(schema, list):
        return [_without_large_bounds(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: _without_large_bounds(value)
        for key, value in schema.items()
        if not (key in ("maxLength", "maxItems") and isinstance(value, int) and value > 1000)
    }


def base_url(model: ModelSettings) -> str:
    if model.url or model.backend == "openai":
        return (model.url or os.environ.get("OPENAI_BASE_URL") or _OPENAI).rstrip("/")
    host = os.environ.get("OLLAMA_HOST") or "127.0.0.1"
    if "://" not in host:
        host = f"http://{host}" + ("" if re.search(r":\d+$", host) else ":11434")
    # The same variable tells the server where to listen.
    if urlsplit(host).hostname == "0.0.0.0":
        host = host.replace("0.0.0.0", "127.0.0.1")
    return host.rstrip("/") + "/v1"
