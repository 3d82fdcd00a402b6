"""Asks the running app over HTTP, or with none running, the same routes in this process."""

from __future__ import annotations

import http.client
import json
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, overload
from urllib.parse import urlencode

from nightshift_desktop.api_types.errors import error_from
from nightshift_desktop.errors import NightshiftError
from nightshift_desktop.home import Home
from nightshift_desktop.text.language import set_language, tr

if TYPE_CHECKING:
    from nightshift_desktop.api_types import (
        AddressView,
        Brief,
        ChoreView,
        Controlled,
        Conversation,
        DecisionView,
        Diagnosis,
        DiffView,
        Edited,
        Enqueued,
        FindingView,
        Morning,
        ProjectView,
        ProviderChoice,
        PullRequestView,
        ReportsOverview,
        ReportView,
        RollbackPlan,
        RoutineView,
        State,
        TariffView,
        TaskDetails,
        TaskView,
        TogetherView,
        Tonight,
        VerdictView,
    )
    from nightshift_desktop.engine.service import Service

TIME_LIMIT_S = 180

ControlRoute = Literal[
    "task/cancel",
    "task/run-now",
    "task/retry",
    "task/reply",
    "task/pause",
    "task/resume",
    "task/keep",
    "task/move",
]


@overload
def get(route: Literal["state"], **given: Any) -> State: ...
@overload
def get(route: Literal["morning"], **given: Any) -> Morning: ...
@overload
def get(route: Literal["tries"], **given: Any) -> list[TaskView]: ...
@overload
def get(route: Literal["task"], **given: Any) -> TaskDetails: ...
@overload
def get(route: Literal["report"], **given: Any) -> ReportView: ...
@overload
def get(route: Literal["reports"], **given: Any) -> ReportsOverview: ...
@overload
def get(route: Literal["tariff"], **given: Any) -> TariffView: ...
@overload
def get(route: Literal["sessions"], **given: Any) -> list[Conversation]: ...
@overload
def get(route: Literal["brief"], **given: Any) -> Brief: ...
@overload
def get(route: Literal["diff"], **given: Any) -> DiffView: ...
@overload
def get(route: Literal["diag"], **given: Any) -> Diagnosis: ...
@overload
def get(route: Literal["doctor/keys"], **given: Any) -> list[FindingView]: ...
@overload
def get(route: Literal["tonight"], **given: Any) -> Tonight: ...
@overload
def get(route: Literal["routines"], **given: Any) -> list[RoutineView]: ...
@overload
def get(route: Literal["chores"], **given: Any) -> list[ChoreView]: ...
@overload
def get(route: Literal["project"], **given: Any) -> ProjectView: ...
@overload
def get(route: Literal["notify"], **given: Any) -> list[AddressView]: ...
@overload
def get(route: Literal["providers"], **given: Any) -> list[ProviderChoice]: ...
def get(route: str, **given: Any) -> Any:
    """Reads from a route. A new route needs an overload here, which gives its shape."""
    return _ask("GET", route, given)


@overload
def post(route: Literal["enqueue"], **given: Any) -> Enqueued: ...
@overload
def post(route: Literal["task/edit"], **given: Any) -> Edited: ...
@overload
def post(route: Literal["check"], **given: Any) -> VerdictView: ...
@overload
def post(route: Literal["rollback"], **given: Any) -> RollbackPlan: ...
@overload
def post(route: Literal["accept", "discard"], **given: Any) -> list[DecisionView]: ...
@overload
def post(route: Literal["restore"], **given: Any) -> DecisionView: ...
@overload
def post(route: Literal["together"], **given: Any) -> list[TogetherView]: ...
@overload
def post(route: Literal["update", "leave-out"], **given: Any) -> TaskDetails: ...
@overload
def post(route: Literal["pr"], **given: Any) -> PullRequestView: ...
@overload
def post(route: ControlRoute, **given: Any) -> Controlled: ...
@overload
def post(
    route: Literal["routine/edit", "routine/pause", "routine/resume", "routine/remove"], **given: Any
) -> list[RoutineView]: ...
@overload
def post(route: Literal["project/save"], **given: Any) -> ProjectView: ...
@overload
def post(route: Literal["notify/add", "notify/remove", "notify/test"], **given: Any) -> list[AddressView]: ...
@overload
def post(route: Literal["provider/add"], **given: Any) -> ProviderChoice: ...
def post(route: str, **given: Any) -> Any:
    """Gives an order to a route."""
    return _ask("POST", route, given)


def open_route(
    method: str, route: str, query: dict[str, Any], body: dict[str, Any] | None = None
) -> http.client.HTTPResponse | None:
    """None if the app is not running."""
    try:
        server = json.loads(Home.find().server_file.read_bytes())
        connection = http.client.HTTPConnection(server["url"].removeprefix("http://"), timeout=TIME_LIMIT_S)
        connection.connect()
    except (OSError, ValueError, KeyError):
        return None
    set_language(server.get("language", "en"))
    headers = {"Authorization": f"Bearer {server['token']}", "Content-Type": "application/json"}
    path = f"/api/nightshift/{route}?{urlencode(query, errors='replace')}"
    try:
        connection.request(method, path, None if body is None else json.dumps(body).encode(), headers)
        response = connection.getresponse()
        # After a crash, another program may have taken the port.
        if response.status == 401 or response.getheader("Content-Type", "").startswith("text/html"):
            return None
        if response.status == 200:
            return response
        refusal = json.load(response)
    except (OSError, ValueError, http.client.HTTPException):
        raise _no_answer() from None
    raise error_from(refusal, response.status)


@cache
def own_service() -> Service:
    from nightshift_desktop.engine.service import Service

    service = Service(Home.find())
    service.recover_if_abandoned()
    service.subscribe(lambda _: nudge())
    return service


def nudge() -> None:
    """Tells the app, should it be running or starting, that something changed without it."""
    home = Home.find()
    home.create()
    home.nudge_file.touch()


def _ask(method: str, route: str, given: dict[str, Any]) -> Any:
    given = {name: value for name, value in given.items() if value is not None}
    response = open_route(method, route, given) if method == "GET" else open_route(method, route, {}, given)
    if response is None:
        import asyncio

        from nightshift_desktop.api.routes import answer

        return asyncio.run(answer(own_service(), route, given))
    try:
        return json.load(response)
    except (OSError, ValueError, http.client.HTTPException):
        raise _no_answer() from None


def _no_answer() -> NightshiftError:
    return NightshiftError(
        tr("Nightshift did not answer."), tr("See with `nightshift list` whether it took effect.")
    )
