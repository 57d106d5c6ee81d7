"""Writes a result as the JSON that `--json` prints."""

import json
from datetime import date
from typing import Any


def to_json(result: object) -> str:
    """Return a result dataclass as JSON. A field's trailing `_`, as in `from_`, is dropped."""
    return json.dumps(result, default=_plain, ensure_ascii=False)


def _plain(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, set | frozenset):
        return sorted(value)
    return {name.rstrip("_"): getattr(value, name) for name in value.__dataclass_fields__}
