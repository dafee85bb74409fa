"""Make the kit's Python modules importable from the environment, and start the one named."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType


class Finder:
    """Imports modules from source text."""

    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = sources

    def find_spec(self, name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        if name not in self.sources:
            return None
        return ModuleSpec(name, self, is_package=name == "strategies")  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        exec(compile(self.sources[name], f"<c4 {name}>", "exec"), module.__dict__)


def main() -> None:
    names_and_sources = os.environ.pop("C4_MODULES").split("\x1e")
    sources = dict(zip(names_and_sources[::2], names_and_sources[1::2]))
    samples = {name: sources.pop(name) for name in list(sources) if name.startswith("strategies")}
    # The frameworks' modules win over the user's copies; the user's strategies win over ours.
    sys.meta_path.insert(0, Finder(sources))
    sys.meta_path.append(Finder(samples))
    import_module(sys.argv[1]).main(*sys.argv[2:])


main()
