"""Decide which function plays, and for which framework."""

from __future__ import annotations

import sys
from collections.abc import Callable

import c4_candidates
import c4_referee
from c4_boards import CELLS
from c4_candidates import Candidate
from c4_load import BotFile
from c4_trial import Trial


class UnclearError(Exception):
    """The file loads, but has no function that could play, or several."""


def choose(file: BotFile, framework: str, wanted: str, trial: Trial) -> tuple[Candidate, str]:
    """The candidate that plays, and the evidence for it: spec, runner, trial or nothing."""
    frameworks = [framework] if framework else list(CELLS)
    callables = c4_candidates.callables(file)
    if framework == "kaggle" and callables and not wanted:
        wanted = list(callables)[-1]
    if wanted in callables:
        return Candidate(framework, wanted, callables[wanted]), "spec"

    candidates = c4_candidates.fitting(file, frameworks)
    if not candidates:
        raise no_bot(file)
    if wanted:
        raise unclear(f"it has no function {wanted}", candidates)
    entered = c4_candidates.entered(file, candidates)
    if len(entered) == 1:
        return entered[0], "runner"
    candidates = entered or c4_candidates.without_helpers(file, candidates)
    candidates = c4_candidates.marked(file, candidates)
    if framework and len(candidates) == 1:
        return candidates[0], "spec"
    return by_trial(file, candidates, trial)


def by_trial(file: BotFile, candidates: list[Candidate], trial: Trial) -> tuple[Candidate, str]:
    candidates, legal_moves = best(candidates, trial.opening_moves)
    if not legal_moves:
        # Any file has a last callable, so that alone does not make it a Kaggle bot.
        names = [one.name for one in candidates if one.framework != "kaggle"]
        candidates = [one for one in candidates if one.name in names]
        if not candidates:
            raise no_bot(file)
        if len(set(names)) == 1:
            # It has a bug. Its traceback is of most use from the framework where it gets furthest.
            candidates, _ = best(candidates, trial.progress)

    names = list(dict.fromkeys(one.name for one in candidates))
    finalists = [best_framework([c for c in candidates if c.name == n], trial) for n in names]
    # A slow function may be the bot, with no time to show it.
    if len(finalists) > 1 and legal_moves and not trial.overran:
        finalists, _ = best(finalists, trial.finds_open_columns)
    if len(finalists) > 1:
        raise unclear("more than one function could play", finalists)
    return finalists[0], "trial" if legal_moves else "nothing"


def best_framework(candidates: list[Candidate], trial: Trial) -> Candidate:
    """For one function. If nothing tells the frameworks apart, it plays alike in all of them."""
    for test in (trial.understanding, imports_its_framework, trial.finds_open_columns):
        if len(candidates) > 1:
            candidates, _ = best(candidates, test)
    return candidates[0]


def imports_its_framework(candidate: Candidate) -> bool:
    modules = {
        "strategy": ("run_game", "victory_check"),
        "fiar": ("fourinarow",),
        "kaggle": ("kaggle_environments",),
    }
    return any(name in sys.modules for name in modules[candidate.framework])


def best(
    candidates: list[Candidate], test: Callable[[Candidate], int]
) -> tuple[list[Candidate], int]:
    """Those with the highest score, and that score."""
    scores = []
    for one in candidates:
        c4_referee.tell(type="trying", framework=one.framework, function=one.name)
        scores.append(test(one))
    return [one for one, score in zip(candidates, scores) if score == max(scores)], max(scores)


def no_bot(file: BotFile) -> UnclearError:
    import inspect

    functions = c4_candidates.own_functions(file).items()
    found = ", ".join(f"{name}{inspect.signature(one)}" for name, one in functions)
    return UnclearError(
        "it needs a function such as play(board, player); it has "
        + (found or "none")
        + ".\nFor a program that speaks the bot protocol, write 'cmd:python FILE'."
        + " To see why a Kaggle bot fails, write kaggle:FILE"
    )


def unclear(problem: str, candidates: list[Candidate]) -> UnclearError:
    frameworks = {one.framework for one in candidates}
    kind = frameworks.pop() if len(frameworks) == 1 else "KIND"
    names = ", ".join(dict.fromkeys(one.name for one in candidates))
    return UnclearError(f"{problem}; write {kind}:FILE:FUNCTION with one of: {names}")
