"""Imported by the fork server alone. It loads what the engine and the commands would each load."""

import gc
import importlib
import pkgutil
from contextlib import suppress

from sqlalchemy.orm import configure_mappers

import nightshift_desktop
from nightshift_desktop.settings.tariffs import built_in_tariffs

WITH_QT = ("app", "ui", "demo", "__main__")
LOADED_LATE = (
    "aiohttp.web",
    "aiohttp_socks",
    "apprise",
    "genai_prices.data",
    "jinja2",
    "keyring.backends.fail",
    "markdown_it",
    "pathspec",
    "platformdirs",
    "pygit2",
    "sqlalchemy.dialects.sqlite",
    "tests.support.forking",
    "tomlkit",
    "truststore",
)


def load_package(package):
    for module in pkgutil.iter_modules(package.__path__):
        if package is nightshift_desktop and module.name in WITH_QT:
            continue
        # Another platform's module cannot be loaded, and is not needed.
        with suppress(ImportError, AttributeError, AssertionError, OSError):
            loaded = importlib.import_module(f"{package.__name__}.{module.name}")
            if module.ispkg:
                load_package(loaded)


gc.disable()
load_package(nightshift_desktop)
for name in LOADED_LATE:
    importlib.import_module(name)
configure_mappers()
built_in_tariffs()
# Or each fork's collector would walk all of this, and so copy it.
gc.freeze()
gc.enable()
