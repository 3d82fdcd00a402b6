import pytest

from nightshift_desktop.contract.terms import Contract
from nightshift_desktop.settings.model import Settings
from tests.promises.describe import flattened, released

MODELS = {"config.toml": Settings, "nightshift.toml": Contract}


@pytest.mark.parametrize("file", MODELS)
def test_every_key_keeps_its_default(file):
    """`given` is the least that makes each kind of table appear."""
    then = released("settings.json")[file]
    now = flattened(MODELS[file].model_validate(then["given"]).model_dump(mode="json", by_alias=True))
    assert {key: now.get(key, "missing") for key in then["defaults"]} == then["defaults"]
