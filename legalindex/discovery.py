import pkgutil
from importlib import import_module
from types import ModuleType


def modules_in(package: str) -> list[ModuleType]:
    """Import the modules and packages directly inside a package, in the order of their names."""
    return [import_module(found.name) for found in pkgutil.iter_modules(import_module(package).__path__, f"{package}.")]
