"""Checks a request against its route's parameters, and calls the route."""

import inspect
from collections.abc import Mapping
from functools import cache
from typing import Any, TypeVar

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, create_model

from nightshift_desktop.api import routes
from nightshift_desktop.api.routes import Route, field_name
from nightshift_desktop.engine.service import Service
from nightshift_desktop.queue.order import Word
from nightshift_desktop.settings.toml_file import NoBooleanNumbers, validated
from nightshift_desktop.text.language import tr

R = TypeVar("R")

_OTHER_NAMES = {"task_id": ["id"], "text": ["prompt"]}


class _Request(NoBooleanNumbers):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _OpenRequest(_Request):
    """A request whose further fields are checked by its route."""

    model_config = ConfigDict(extra="allow")


async def answer(service: Service, route: Route[..., R], given: Mapping[str, Any]) -> R:
    await service.follow_settings()
    request = validated(given, _request_model(route), source=tr("The request"))
    # Adding a task should not wait for git to look at every branch.
    if route is not routes.enqueue:
        await service.branches.notice()
    return await route.handler(service, **dict(request))


@cache
def _request_model(route: Route[..., Any]) -> type[BaseModel]:
    _service, *parameters = inspect.signature(route.handler).parameters.values()
    base: type[BaseModel] = _Request
    fields: dict[str, Any] = {}
    for parameter in parameters:
        if parameter.kind is parameter.VAR_KEYWORD:
            base = _OpenRequest
            continue
        names = AliasChoices(field_name(parameter.name), *_OTHER_NAMES.get(parameter.name, []))
        default = ... if parameter.default is parameter.empty else parameter.default
        fields[parameter.name] = (parameter.annotation, Field(default, validation_alias=names))
    model: type[BaseModel] = create_model("Request", __base__=base, **fields)
    # The annotations are strings, and routes.py imports Word only for type checkers.
    model.model_rebuild(_types_namespace={"Word": Word})
    return model
