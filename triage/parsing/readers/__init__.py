"""Turns statements into typed facts. Importing this package fills `reader_registry.READERS`."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
