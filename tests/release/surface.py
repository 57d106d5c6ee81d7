"""Prints the public surface, a line for each thing that a user's program may rely on."""

import ast
import asyncio
import dataclasses
import inspect
import sys
import typing
from functools import cache
from pathlib import Path

import wikiagent
from wikiagent import results
from wikiagent.agents.doctor import Diagnosis
from wikiagent.agents.install import Installed
from wikiagent.agents.mcp import server
from wikiagent.cli.commands import COMMANDS
from wikiagent.cli.parser import application
from wikiagent.operations.lint.table import RULES
from wikiagent.prove import Proof


def surface():
    return sorted({*commands(), *python(), *tools(), *(f"rule {rule}" for rule in RULES)})


def commands():
    for name, command in application(COMMANDS).commands.items():
        for number, parameter in enumerate(command.params):
            words = [o for o in parameter.opts if o[0] == "-"] or [f"argument {number + 1}"]
            required = " (required)" * parameter.required
            yield from (f"command {name} {word}{required}" for word in words)
    for name, result in (("doctor", Diagnosis), ("install", Installed), ("prove", Proof)):
        yield from fields(f"json {name}", result)


def python():
    yield from (f"python {name}" for name in wikiagent.__all__)
    yield from (f"python results.{name}" for name in results.__all__)
    for name, method in methods():
        yield f"python Wiki.{name}"
        signature = inspect.signature(method)
        given = [p for p in signature.parameters.values() if p.name != "self"]
        for number, p in enumerate(given):
            place = f" at {number + 1}" * (p.kind is p.POSITIONAL_OR_KEYWORD)
            yield f"python Wiki.{name} {p.replace(annotation=p.empty)}{place}"
        yield from fields(f"json {name}", returned(method))


def methods():
    return [pair for pair in inspect.getmembers(wikiagent.Wiki, callable) if pair[0][0] != "_"]


def returned(method):
    return eval(inspect.signature(method).return_annotation, names(method.__module__))


def result_types(kind, seen):
    """Adds the dataclasses that a type holds, at any depth, to `seen`."""
    for inner in typing.get_args(kind):
        result_types(inner, seen)
    if dataclasses.is_dataclass(kind) and kind not in seen:
        seen.add(kind)
        for inner in typing.get_type_hints(kind, localns=names(kind.__module__)).values():
            result_types(inner, seen)


def tools():
    for tool in asyncio.run(server(Path.cwd(), None).list_tools()):
        yield f"mcp {tool.name}"
        for name in tool.input_schema["properties"]:
            required = " (required)" * (name in tool.input_schema.get("required", ()))
            yield f"mcp {tool.name} {name}{required}"
        yield from (f"mcp {tool.name} gives {name}" for name in tool.output_schema["properties"])


def fields(command, kind, path=(), seen=()):
    """A result's fields by their path in its JSON, so that no class name is part of the promise."""
    for inner in typing.get_args(kind):
        yield from fields(command, inner, path, seen)
    if dataclasses.is_dataclass(kind) and kind not in seen:
        for name, inner in typing.get_type_hints(kind, localns=names(kind.__module__)).items():
            here = (*path, name.rstrip("_"))
            yield f"{command} {'.'.join(here)}"
            yield from fields(command, inner, here, (*seen, kind))


@cache
def names(module):
    """A module's names, with those that it imports only for type checkers."""
    found = dict(vars(sys.modules[module]))
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(ast.unparse(node.body), found)
    return found


if __name__ == "__main__":
    print("\n".join(surface()))
