"""Make the kit's Python modules importable, and start the one that is named."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

HERE = os.path.dirname(os.path.abspath(__file__))

FRAMEWORK_MODULES = ("run_game", "victory_check", "fourinarow", "fiar_test_runner")

# Later versions of the strategy runner have their modules in a package.
PACKAGED_MODULES = ("game.run_game", "game.victory_check")

SHARING_MODULES = (
    "multiprocessing.shared_memory",
    "multiprocessing.sharedctypes",
    "multiprocessing.synchronize",
)


class FrameworkFinder:
    """Comes first: our modules win over the user's copies, so that our referee decides."""

    @staticmethod
    def find_spec(name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        if name not in FRAMEWORK_MODULES + PACKAGED_MODULES:
            return None
        path = os.path.join(HERE, name.rpartition(".")[2] + ".py")
        return ModuleSpec(name, SourceFileLoader(name, path), origin=path)


class SampleFinder:
    """Comes last: the user's own packages win over ours."""

    @staticmethod
    def find_spec(name: str, _path: object, _target: object = None) -> ModuleSpec | None:
        if name == "game":
            return ModuleSpec(name, None, is_package=True)
        if name == "strategies":
            return PathFinder.find_spec(name, [os.path.join(HERE, "samples")])
        return None


class SharedMemoryFinder:
    """Finds nothing, but notices when `multiprocessing` is about to need `/dev/shm`."""

    @staticmethod
    def find_spec(name: str, _path: object, _target: object = None) -> None:
        if name in SHARING_MODULES:
            import_module("c4_shared_memory")


# A child that `multiprocessing` spawns runs this file too, under another name.
sys.meta_path.insert(0, FrameworkFinder)
sys.meta_path.append(SampleFinder)
if sys.platform == "linux" and "C4_CONFINED" in os.environ:
    sys.meta_path.insert(0, SharedMemoryFinder)
if HERE not in sys.path:
    sys.path.insert(0, HERE)
if __name__ == "__main__":
    import_module(sys.argv[1]).main(*sys.argv[2:])
