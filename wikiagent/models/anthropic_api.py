"""Asks Anthropic's Messages API. The SDK retries 429, 5xx and time-outs, obeying `Retry-After`."""

from importlib.util import find_spec

from pydantic import BaseModel

from wikiagent.errors import missing_extra
from wikiagent.models import failures
from wikiagent.models.reply import Reply, Usage
from wikiagent.models.settings import ModelSettings


def check(model: ModelSettings) -> None:
    if not find_spec("anthropic"):
        raise missing_extra("anthropic", f"The model {model.label}")
    if model.key_env and not model.key:
        raise failures.unavailable(model, f"has no key. {model.key_advice}")


def complete(model: ModelSettings, system: str, prompt: str, schema: type[BaseModel]) -> Reply[str]:
    import anthropic

    with anthropic.Anthropic(
        # Given no key, the SDK would look for the user's own and send it to any `url`.
        api_key=model.key or "none",
        base_url=model.url or None,
        timeout=model.timeout,
        max_retries=model.retries,
    ) as client:
        try:
            # `parse` would raise on a refused or cut-off reply, and hide its reason and its cost.
            message = client.messages.create(
                model=model.name,
                max_tokens=model.max_tokens,
                system=system,
                messages=[{"role": "user", "content": prompt}],
                output_config={
                    "format": {"type": "json_schema", "schema": anthropic.transform_schema(schema)}
                },
            )
        except anthropic.APITimeoutError:
            raise failures.timed_out(model) from None
        except anthropic.APIConnectionError:
            raise failures.unreachable(model, client.base_url.host, client.base_url.port) from None
        except anthropic.APIStatusError as error:
            raise failures.by_status(model, error.status_code, error.body) from None
        except (anthropic.AnthropicError, ValueError):
            raise failures.not_a_reply(model) from None
    if not isinstance(getattr(message, "content", None), list):
        raise failures.not_a_reply(model)
    usage = Usage()
    if used := message.usage:
        cached = (used.cache_creation_input_tokens or 0) + (used.cache_read_input_tokens or 0)
        usage = Usage((used.input_tokens or 0) + cached, used.output_tokens or 0)
    if message.stop_reason == "refusal":
        raise failures.refused(model, usage)
    if message.stop_reason in ("max_tokens", "model_context_window_exceeded"):
        raise failures.truncated(model, usage)
    return Reply("".join(block.text for block in message.content if block.type == "text"), usage)
