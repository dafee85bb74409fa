"""Which of a file's functions could be its bot, and for which frameworks."""

from __future__ import annotations

from types import CodeType, FunctionType, MethodType

from c4_boards import argument_count, parameter_counts
from c4_load import BotFile
from c4_referee import Chooser


class Candidate:
    def __init__(self, framework: str, name: str, function: Chooser) -> None:
        self.framework, self.name, self.function = framework, name, function


def callables(file: BotFile) -> dict[str, Chooser]:
    """In the order in which their names were first defined."""
    return {name: value for name, value in vars(file.module).items() if callable(value)}


def own_functions(file: BotFile) -> dict[str, FunctionType | MethodType]:
    return {
        name: value
        for name, value in callables(file).items()
        if isinstance(value, (FunctionType, MethodType)) and value.__module__ == file.name
    }


def fits(framework: str, function: Chooser) -> bool:
    needed, named = parameter_counts(function)
    passed = argument_count(framework, function)
    return passed > 0 and needed <= passed and (passed <= named or framework == "kaggle")


def fitting(file: BotFile, frameworks: list[str]) -> list[Candidate]:
    """The file's own functions that take the right number of arguments; for Kaggle, its last."""
    found = []
    for framework in frameworks:
        functions: list[tuple[str, Chooser]] = list(own_functions(file).items())
        if framework == "kaggle":
            functions = list(callables(file).items())[-1:]
        elif not any(fits(framework, function) for _, function in functions):
            # As in `play = Searcher(4).choose`, where the class is a helper module's.
            functions = [(name, it) for name, it in callables(file).items() if name == "play"]
        for name, function in functions:
            if not isinstance(function, type) and fits(framework, function):
                found.append(Candidate(framework, name, function))
    return found


def entered(file: BotFile, candidates: list[Candidate]) -> list[Candidate]:
    """Those that the file passed to a framework's runner as it loaded."""
    return [one for one in candidates if (one.framework, one.function) in file.entered]


def without_helpers(file: BotFile, candidates: list[Candidate]) -> list[Candidate]:
    """A function that another candidate calls is its helper, however well it would play."""
    functions = own_functions(file)
    helpers: set[str] = set()
    for name in {one.name for one in candidates}:
        helpers |= reached_from(name, functions) - {name}
    outermost = [one for one in candidates if one.name not in helpers] or candidates
    return [one for one in outermost if not one.name.startswith("_")] or outermost


def reached_from(name: str, functions: dict[str, FunctionType | MethodType]) -> set[str]:
    reached, unread = set(), [name]
    while unread:
        name = unread.pop()
        if name in functions and name not in reached:
            reached.add(name)
            function = getattr(functions[name], "__wrapped__", functions[name])
            if hasattr(function, "__code__"):
                unread.extend(names_used(function.__code__))
    return reached


def names_used(code: CodeType) -> set[str]:
    inner = (names_used(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def marked(file: BotFile, candidates: list[Candidate]) -> list[Candidate]:
    """Of several functions, the one that the author passes to a call, or has named `play`.

    Kaggle's own rule singles out its candidate, so that one stays.
    """
    names = {one.name for one in candidates if one.framework != "kaggle"}
    if len(names) > 1:
        for chosen in (names & passed_as_arguments(file), names & {"play"}):
            if len(chosen) == 1:
                return [c for c in candidates if c.name in chosen or c.framework == "kaggle"]
    return candidates


def passed_as_arguments(file: BotFile) -> set[str]:
    """As to a runner under `if __name__ == "__main__"`."""
    import ast

    with open(file.path, "rb") as source:
        calls = [node for node in ast.walk(ast.parse(source.read())) if isinstance(node, ast.Call)]
    return {value.id for call in calls for value in call.args if isinstance(value, ast.Name)}
