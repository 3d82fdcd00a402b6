"""Describes commands and settings as plain data, in the form that the files here use."""

import json
from pathlib import Path

import click


def released(name):
    return json.loads(Path(__file__).with_name(name).read_bytes())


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
