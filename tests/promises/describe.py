"""Describes commands, settings and signatures as plain data, in the form that the files here use."""

import inspect
import json
from enum import Enum
from pathlib import Path

import click


def released(name):
    return json.loads(Path(__file__).with_name(name).read_bytes())


def literal(value):
    """A default as text, or "..." if it is an object that has no stable spelling."""
    if isinstance(value, Enum):
        return literal(value.value) if isinstance(value, str | int) else "..."
    if isinstance(value, float) and value.is_integer():
        return repr(int(value))
    if value is None or isinstance(value, str | bytes | int | float) or (type(value) is tuple and not value):
        return repr(value)
    return "..."


def parameters(function, skip_self=False):
    """Each as "KIND name" or "KIND name=default"."""
    described = []
    for parameter in list(inspect.signature(function).parameters.values())[skip_self:]:
        text = f"{parameter.kind.name} {parameter.name}".removeprefix("POSITIONAL_OR_KEYWORD ")
        if parameter.default is not parameter.empty:
            text += f"={literal(parameter.default)}"
        described.append(text)
    return described


def constructor_parameters(cls):
    if issubclass(cls, tuple) or hasattr(cls, "model_fields"):
        return parameters(cls)
    return parameters(cls.__init__, skip_self=True)


def method_parameters(cls, name):
    stored = inspect.getattr_static(cls, name)
    return parameters(getattr(cls, name), skip_self=not isinstance(stored, staticmethod | classmethod))


def is_async(function):
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(inspect.unwrap(function))


def commands(command, path="nightshift"):
    """The command and all below it, by the words that call them."""
    context = click.Context(command, **command.context_settings)
    described = {"arguments": [], "options": {}}
    for parameter in command.get_params(context):
        facts = {
            "required": parameter.required,
            "many": parameter.multiple or parameter.nargs == -1,
            "choices": [str(choice) for choice in getattr(parameter.type, "choices", ())],
        }
        if isinstance(parameter, click.Argument):
            described["arguments"].append(facts)
            continue
        facts["takesValue"] = not parameter.is_flag
        for flag in (*parameter.opts, *parameter.secondary_opts):
            described["options"][flag] = facts
    found = {path: described}
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            found |= commands(command.get_command(context, name), f"{path} {name}")
    return found


def flattened(table, prefix=""):
    """Nested tables as dotted keys."""
    flat = {}
    for key, value in table.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            value = value[0]
        if isinstance(value, dict) and value:
            flat |= flattened(value, f"{prefix}{key}.")
        else:
            flat[f"{prefix}{key}"] = value
    return flat
