"""Writes a result as the JSON that `--json` prints."""

import json
from datetime import date
from typing import Any


def to_json(result: object) -> str:
    """A result is a dataclass. A trailing `_` is dropped from a field's name, as in `from_`."""
    return json.dumps(result, default=_plain, ensure_ascii=False)


def _plain(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, set | frozenset):
        return sorted(value)
    return {name.rstrip("_"): getattr(value, name) for name in value.__dataclass_fields__}
