"""Builds the error for each way a request can fail, worded alike for every back end."""

import re

from wikiagent.models.reply import NO_USAGE, ModelError, UnusableReply, Usage, safe_excerpt
from wikiagent.models.settings import ModelSettings
from wikiagent.templates import template

_TOO_LONG = re.compile(r"(?i)too long|context[ _](?:length|size|window)")
_NO_CREDIT = re.compile(r"(?i)insufficient_quota|credit balance|current quota")


def unavailable(model: ModelSettings, cause: str) -> ModelError:
    return ModelError("model-unavailable", f"{model.label} {cause}.")


def unreachable(model: ModelSettings, host: str, port: int | None) -> ModelError:
    where = f"{host}:{port}" if port else host
    return unavailable(model, f"could not be reached at {where}. Check that the server is running")


def not_a_reply(model: ModelSettings) -> ModelError:
    return unavailable(model, "sent something other than a model's reply. Check the server's `url`")


def timed_out(model: ModelSettings) -> ModelError:
    return ModelError(
        "model-timeout",
        f"{model.label} did not answer in {model.timeout:g} s. Try again, or raise its `timeout`.",
    )


def too_long(model: ModelSettings, detail: object, usage: Usage = NO_USAGE) -> ModelError:
    return ModelError(
        "model-context",
        f"The prompt is too long for {model.label} ({safe_excerpt(detail)}). "
        f"Set its `room` below {model.room}, or give the server a larger context.",
        usage,
    )


def refused(model: ModelSettings, usage: Usage, reason: str = "") -> ModelError:
    reason = f" ({safe_excerpt(reason)})" if reason else ""
    return ModelError(
        "model-refused", f"{model.label} refused to answer{reason}. Try another model.", usage
    )


def truncated(model: ModelSettings, usage: Usage) -> UnusableReply:
    message = (
        f"The reply of {model.label} was cut off at its limit. "
        "Raise its `max_tokens`, or lower its `room` so that it reads less at a time."
    )
    return UnusableReply(
        "model-truncated", message, usage, "", [template("models/cut-off.md").strip()]
    )


def invalid(model: ModelSettings, usage: Usage, text: str, faults: list[str]) -> UnusableReply:
    more = f"; and {len(faults) - 3} more" if faults[3:] else ""
    listed = "; ".join(map(safe_excerpt, faults[:3])) + more
    message = f"The reply of {model.label} did not pass the check: {listed}. Try a stronger model."
    return UnusableReply("model-invalid", message, usage, text, faults)


def by_status(model: ModelSettings, status: int, body: object) -> ModelError:
    """Return the error for an HTTP status that is left after the client's own retries."""
    detail = body
    for key in ("error", "message"):
        detail = detail.get(key, detail) if isinstance(detail, dict) else detail
    said = f"HTTP {status}: {safe_excerpt(detail)}" if detail else f"HTTP {status}"
    if status == 402 or _NO_CREDIT.search(str(body)):
        return unavailable(model, f"has no credit left ({said}). Check the account's billing")
    if status in (401, 403):
        return unavailable(model, f"did not accept the key ({said}). {model.key_advice}")
    if status == 404:
        return unavailable(model, f"was not found ({said}). Check the model's name and `url`")
    if status == 429:
        message = f"{model.label} is still rate-limited after retries ({said}). Try again later."
        return ModelError("model-rate-limit", message)
    if status == 413 or _TOO_LONG.search(str(body)):
        return too_long(model, said)
    advice = "Try again later" if status >= 500 else "Check that it supports JSON schemas"
    return ModelError("model-failed", f"{model.label} failed ({said}). {advice}.")
