"""Load a bot's file, and find the function that plays."""

from __future__ import annotations

import os
import sys
from types import CodeType, FunctionType, MethodType, ModuleType

import c4_desk
from c4_desk import Chooser


class NoBotError(Exception):
    """The file loads, but which function plays is not plain."""


def load(path: str) -> tuple[ModuleType, list[Chooser]]:
    """Run the file. Returns it, and the functions that it passed to a framework's runner."""
    path = os.path.abspath(path)
    folder, name = os.path.split(os.path.splitext(path)[0])
    # A file in `strategies` imports from beside that folder.
    parent = [os.path.dirname(folder)] if os.path.basename(folder) == "strategies" else []
    sys.path[:0] = [folder, os.getcwd(), *parent]
    sys.argv = [path]
    module = ModuleType(name if name not in sys.modules and name != "main" else "c4_bot_file")
    module.__file__ = path
    sys.modules[module.__name__] = module
    entered: list[Chooser] = []
    c4_desk.entered = entered
    try:
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), module.__dict__)
    except (Exception, SystemExit):
        # After its runner, a file only reports on games that were not played.
        if not entered:
            raise
    finally:
        c4_desk.entered = None
    return module, entered


def parameters(function: Chooser) -> tuple[str, ...]:
    if isinstance(function, FunctionType) and not hasattr(function, "__wrapped__"):
        return function.__code__.co_varnames[: function.__code__.co_argcount]
    import inspect

    return tuple(inspect.signature(function).parameters)


def names_used(code: CodeType) -> set[str]:
    inner = (names_used(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def passed_as_arguments(module: ModuleType) -> set[str]:
    """Names that the file passes to a call, as to a runner under `if __name__ == "__main__"`."""
    import ast

    with open(module.__file__ or "", "rb") as file:
        calls = [node for node in ast.walk(ast.parse(file.read())) if isinstance(node, ast.Call)]
    return {value.id for call in calls for value in call.args if isinstance(value, ast.Name)}


def kind_of(module: ModuleType) -> str:
    """The framework that a file was written for, by the names that it uses."""
    functions = [value for value in vars(module).values() if isinstance(value, FunctionType)]
    names = [[name.lower() for name in parameters(function)] for function in functions]
    if names and names[-1] and names[-1][0].startswith("obs"):
        return "kaggle"
    uses_fiar = "fiar_test_runner" in sys.modules or "fourinarow" in sys.modules
    constants = {part for function in functions for part in function.__code__.co_consts}
    if uses_fiar or constants & {"R", "Y"} or any("boardgrid" in some for some in names):
        return "fiar"
    return "strategy"


def find(module: ModuleType, entered: list[Chooser], kind: str, wanted: str) -> Chooser:
    callables: dict[str, Chooser] = {
        name: value for name, value in vars(module).items() if callable(value)
    }
    if wanted in callables:
        return callables[wanted]
    if kind == "kaggle" and callables and not wanted:
        return list(callables.values())[-1]
    own = {
        name: value
        for name, value in callables.items()
        if isinstance(value, (FunctionType, MethodType)) and value.__module__ == module.__name__
    }
    fitting = [name for name, function in own.items() if fits(function, kind)]
    helpers = set().union(*(names_used(own[name].__code__) - {name} for name in own))
    outermost = [name for name in fitting if name not in helpers and not name.startswith("_")]
    narrowings = (
        fitting,
        [name for name in fitting if own[name] in entered],
        outermost,
        [name for name in outermost if len(outermost) > 1 and name in passed_as_arguments(module)],
        [name for name in outermost if name == "play"],
    )
    for names in narrowings:
        if len(names) == 1 and not wanted:
            return own[names[0]]
    if not fitting:
        found = ", ".join(f"{name}({', '.join(parameters(own[name]))})" for name in own)
        raise NoBotError(
            f"it needs a function such as play(board, player); it has {found or 'none'}"
        )
    problem = f"it has no function {wanted}" if wanted else "more than one function could play"
    raise NoBotError(f"{problem}; write {kind}:FILE:FUNCTION with one of: {', '.join(fitting)}")


def fits(function: FunctionType | MethodType, kind: str) -> bool:
    count = len(parameters(function))
    required = count - len(getattr(function, "__defaults__", None) or ())
    return required <= 2 <= count or (kind == "fiar" and count == 3)
