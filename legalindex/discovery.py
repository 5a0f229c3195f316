"""Finds the modules that add themselves to a registry: pages, API calls, exports, grammars and job handlers."""

import pkgutil
from importlib import import_module
from types import ModuleType

_WITHOUT_HANDLERS = {f"legalindex.{name}" for name in ("web", "api", "management", "formats", "citations", "sources")}


def modules_in(package: str) -> list[ModuleType]:
    """Import the modules and packages directly inside a package, in the order of their names."""
    return [import_module(found.name) for found in pkgutil.iter_modules(import_module(package).__path__, f"{package}.")]


def load_job_handlers() -> None:
    """A handler registers itself when its module is imported, and may live in any package below the pages."""
    for found in pkgutil.iter_modules(import_module("legalindex").__path__, "legalindex."):
        if found.ispkg and found.name not in _WITHOUT_HANDLERS:
            for module in pkgutil.walk_packages(import_module(found.name).__path__, f"{found.name}."):
                if ".migrations" not in module.name:
                    import_module(module.name)
