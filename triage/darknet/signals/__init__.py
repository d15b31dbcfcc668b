"""Every value that a rule may read. Importing this package fills `case.SIGNALS`."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
