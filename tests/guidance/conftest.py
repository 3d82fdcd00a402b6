import json

import pytest

from nightshift_desktop.demo import provider as scripted


@pytest.fixture
def heard(monkeypatch):
    """The text of each request that offers the model tools."""
    requests = []
    tools_in = scripted.tools_in

    def recording(asked):
        if tools := tools_in(asked):
            requests.append(json.dumps(asked))
        return tools

    monkeypatch.setattr(scripted, "tools_in", recording)
    return requests
