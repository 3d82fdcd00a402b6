import pytest

from tests.support.engine import Bench


@pytest.fixture
def bench(home, config):
    bench = Bench(home)
    yield bench
    bench.service.close()
