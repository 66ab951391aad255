"""Keeps the names in `old_names.table` importable. Each app imports this before anything else."""

import pkgutil
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType

from old_names.table import OLD_NAMES


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in OLD_NAMES:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _Loader(spec.loader)
        return spec


class _Loader(Loader):
    """Runs the module, if there still is one, and gives it a `__getattr__` for its old names."""

    def __init__(self, own_loader: Loader | None) -> None:
        self._own_loader = own_loader

    def __getattr__(self, name: str) -> object:
        return getattr(self._own_loader, name)

    def exec_module(self, module: ModuleType) -> None:
        def forward(old: str) -> object:
            if (new := OLD_NAMES[module.__name__].get(old)) is None:
                raise AttributeError(f"module {module.__name__!r} has no attribute {old!r}")
            return pkgutil.resolve_name(new) if ":" in new else getattr(module, new)

        if self._own_loader:
            self._own_loader.exec_module(module)
        vars(module)["__getattr__"] = forward


sys.meta_path.insert(0, _Finder())
