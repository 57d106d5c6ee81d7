"""Asks the user's own Claude Code (`claude -p`), on their subscription, with every tool off."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from wikiagent.models import failures
from wikiagent.models.reply import ModelError, Reply, Usage, safe_excerpt
from wikiagent.models.settings import ModelSettings
from wikiagent.templates import template


def check(model: ModelSettings) -> None:
    _program(model)


def complete(model: ModelSettings, system: str, prompt: str, schema: type[BaseModel]) -> Reply[str]:
    result = _run(model, system, prompt, schema)
    used = result.get("usage") or {}
    read = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
    usage = Usage(sum(used.get(key) or 0 for key in read), used.get("output_tokens") or 0)
    text = str(result.get("result") or "")
    if "structured_output" in result and not result.get("is_error"):
        return Reply(json.dumps(result["structured_output"], ensure_ascii=False), usage)
    if result.get("stop_reason") == "refusal":
        raise failures.refused(model, usage)
    if result.get("stop_reason") == "max_tokens" or "output token maximum" in text:
        raise failures.truncated(model, usage)
    if result.get("subtype") == "error_max_structured_output_retries":
        raise failures.invalid(model, usage, "", ["the reply does not follow the schema"])
    # A failed request still has the subtype "success".
    if not result.get("is_error"):
        return Reply(text, usage)
    if isinstance(status := result.get("api_error_status"), int):
        error = failures.by_status(model, status, text)
        error.usage = usage
        raise error
    said = safe_excerpt(text or result.get("errors") or result.get("subtype"))
    raise ModelError(
        "model-unavailable", f"{model.label} failed ({said}). Check that `claude` works.", usage
    )


def _program(model: ModelSettings) -> str:
    if not (program := shutil.which(os.path.expanduser(model.command))):
        raise failures.unavailable(
            model, f"needs `{model.command}`. Install Claude Code, or set its path as `command`"
        )
    return os.path.abspath(program)


def _run(model: ModelSettings, system: str, prompt: str, schema: type[BaseModel]) -> dict[str, Any]:
    environment = os.environ | {
        # Otherwise `@/path` in a source would send that local file to the model.
        "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
        "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(model.max_tokens),
        "CLAUDE_CODE_MAX_RETRIES": str(model.retries),
    }
    # An empty folder has no project settings to load.
    with tempfile.TemporaryDirectory(prefix="wiki-", ignore_cleanup_errors=True) as folder:
        # A command line is short on Windows, and other users can read it.
        Path(folder, "system.md").write_text(system, encoding="utf-8")
        command = [
            _program(model),
            "-p",
            "--safe-mode",  # or our own hooks would fire
            *("--tools", ""),
            *("--system-prompt-file", "system.md"),
            "--no-session-persistence",
            *("--output-format", "json"),
            *("--json-schema", json.dumps(schema.model_json_schema(), separators=(",", ":"))),
            *([f"--model={model.name}"] if model.name else []),
        ]
        try:
            done = subprocess.run(
                command,
                # The template's first words keep a leading "/" from running as a command.
                input=template("models/request.md", prompt=prompt).encode(),
                capture_output=True,
                cwd=folder,
                env=environment,
                timeout=model.timeout,
            )
        except subprocess.TimeoutExpired:
            raise failures.timed_out(model) from None
        except OSError as error:
            raise failures.unavailable(model, f"could not start: {error.strerror}") from None
    try:
        result = json.loads(done.stdout)
    except ValueError:
        result = None
    # With `verbose` in the user's settings, every message is printed and the result is the last.
    result = result[-1] if isinstance(result, list) and result else result
    if not isinstance(result, dict):
        said = safe_excerpt((done.stderr or done.stdout).decode(errors="replace")) or "no output"
        raise failures.unavailable(model, f"failed ({said}). Run `claude update`")
    return result
