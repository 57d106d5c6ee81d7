"""A model's reply, its cost in tokens, and the errors that a request can raise."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from wikiagent.errors import WikiError
from wikiagent.markdown.escape import one_line, printable
from wikiagent.text.secrets import redact

T = TypeVar("T")


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens
        )


NO_USAGE = Usage()


@dataclass(frozen=True)
class Reply(Generic[T]):
    value: T
    usage: Usage


class ModelError(WikiError):
    """A request gave nothing usable. `usage` is what it cost all the same."""

    def __init__(self, code: str, message: str, usage: Usage = NO_USAGE) -> None:
        super().__init__(code, message)
        self.usage = usage

    @property
    def lasting(self) -> bool:
        """Whether a different prompt would fail too, so that a batch should stop asking."""
        return self.code in ("model-unavailable", "model-rate-limit")


class UnusableReply(ModelError):
    """A reply that the model may get right at a second try, once it is told the faults."""

    def __init__(self, code: str, message: str, usage: Usage, text: str, faults: list[str]) -> None:
        super().__init__(code, message, usage)
        self.text = text
        self.faults = faults


def safe_excerpt(text: object) -> str:
    """Return a server's or a model's words as one short line that is safe to print."""
    return one_line(printable(redact(str(text))), 300).rstrip(".")
