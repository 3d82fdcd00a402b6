import pytest

from nightshift_desktop.api import routes
from nightshift_desktop.cli import client
from nightshift_desktop.errors import BadInput, Forbidden, NightshiftError, NotFound, WrongState
from nightshift_desktop.reports.service import NoReport


@pytest.fixture
def own_service():
    client.own_service.cache_clear()
    yield
    client.own_service.cache_clear()


def test_a_command_gets_the_same_error_with_and_without_the_app(own_service, stopped_app, config, folder):
    config.peak()
    config.set("queue.allow_run_now", False)
    task_id = client.call(routes.enqueue, prompt="x", target={"cwd": str(folder)})["taskId"]
    mistakes = {
        NotFound: lambda: client.call(routes.task, "zz"),
        NoReport: lambda: client.call(routes.report),
        BadInput: lambda: client.call(routes.enqueue, prompt=" "),
        WrongState: lambda: client.call(routes.retry, task_id),
        Forbidden: lambda: client.call(routes.run_now, task_id),
    }

    def errors():
        for mistake in mistakes.values():
            with pytest.raises(NightshiftError) as raised:
                mistake()
            yield type(raised.value), raised.value.cause, raised.value.remedy, raised.value.exit_code

    alone = list(errors())
    app = stopped_app.start()

    assert client.call(routes.state)["appRunning"]
    assert list(errors()) == alone
    assert [kind for kind, *_ in alone] == list(mistakes)
    assert app.request("task", id="zz")[1]["kind"] == "NotFound"
