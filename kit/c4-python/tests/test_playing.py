import pickle
import threading
import time

import c4kit
import numpy as np
import pytest
from c4kit import Engine, Position, accuracy, play_match


def leftmost(position):
    return position.legal_moves[0]


def perfect(position):
    scores = c4kit.move_scores(position)
    return max(position.legal_moves, key=scores.__getitem__)


def test_players_take_turns_to_open():
    match = play_match(lambda _: np.int64(0), lambda _: 1, games=10)
    assert (match.wins, match.draws, match.losses, match.share) == (5, 0, 5, 0.5)
    assert not match.forfeits
    for game in match.games:
        expected = ("win", "1212121") if game.opened else ("loss", "2121212")
        assert (game.result, game.position.moves) == expected


def test_a_function_plays_as_the_built_in_player_that_it_copies():
    def match(player, seed):
        games = play_match(player, "random", 40, "5x4", openings=True, seed=seed).games
        return [(game.position.moves, game.result) for game in games]

    assert match(leftmost, seed=1) == match("left", seed=1) != match("left", seed=2)


def test_draws_are_half_a_point():
    match = play_match(perfect, perfect, 2, "4x4")
    assert (match.draws, match.share, match.games[0].reason) == (2, 0.5, "full")


@pytest.mark.parametrize(
    ("answer", "detail"), [(7, "7 is no column"), (None, "None is not an integer"), (2.0, "2.0")]
)
def test_an_illegal_move_forfeits_and_is_shown(answer, detail):
    match = play_match(lambda _: answer, "random", 2)
    assert repr(match) == "Match(wins=0, draws=0, losses=2, forfeits=2)"
    assert match.games[0].reason == "illegal" and detail in match.games[0].detail


def test_a_late_move_forfeits():
    def slow(position):
        time.sleep(0.02)
        return 0

    [game] = play_match(slow, "left", 1, move_time=0.01).games
    assert (game.result, game.reason) == ("loss", "timeout")


def test_an_engine_keeps_to_the_time_for_a_move():
    match = play_match(Engine(time=1000), "left", 1, "10x10", move_time=0.01)
    assert not match.forfeits


def test_a_function_runs_on_the_callers_thread_and_its_exception_ends_the_match():
    threads = []

    def broken(position):
        threads.append(threading.get_ident())
        raise KeyError("weights")

    with pytest.raises(KeyError, match="weights"):
        play_match("random", broken)
    assert threads == [threading.get_ident()]


def test_higher_levels_are_stronger():
    assert play_match(Engine(6, time=60, seed=1), Engine(1, time=60, seed=1), 20).share > 0.8
    assert Engine()("121212") == 0
    assert Engine(7, time=60)(Position("56565", "10x10")) == 4


def test_a_pickled_engine_plays_as_the_first_did():
    engine, positions = Engine(2, time=60, seed=5), c4kit.random_positions(50, seed=1)
    copy = pickle.loads(pickle.dumps(engine))
    assert list(map(copy, positions)) == list(map(engine, positions))


def test_perfect_play_is_accurate():
    positions = c4kit.random_positions(100, plies=range(20, 40), seed=1)
    to_keep = sum(score >= 0 for score in c4kit.solve_many(positions))
    usual, strict = accuracy(perfect, positions), accuracy(perfect, positions, strict=True)
    assert (usual.percent, usual.chances) == (100, to_keep)
    assert (strict.percent, strict.chances) == (100, 100)
    assert to_keep < 100


def test_accuracy_is_counted_as_a_review_counts_it():
    games = play_match(leftmost, "random", 20, "5x4", seed=1).games
    percents = set()
    for game in (game for game in games if game.opened):
        history = game.position.history
        faced = [history[:ply] for ply in range(0, len(history), 2)]
        measured, review = accuracy(leftmost, faced, "5x4"), c4kit.review(game.position, time=None)
        assert measured.percent == pytest.approx(review.accuracy[1])
        reviewed = [move.number - 1 for move in review.mistakes if move.player == 1]
        assert [mistake.position.plies for mistake in measured.mistakes] == reviewed
        percents.add(measured.percent)
    assert len(percents) > 1


def test_a_mistake_names_the_right_moves():
    for column in (0, 9):
        measured = accuracy(lambda positions, c=column: np.array([c]), [""], batched=True)
        assert measured.mistakes == [c4kit.Mistake(Position(), column, better=[3])]
        assert (measured.percent, measured.random_percent) == (0, pytest.approx(100 / 7))


def test_the_usual_positions_are_the_same_each_time():
    assert accuracy(leftmost, size="5x4") == accuracy(leftmost, solver=c4kit.Solver("5x4"))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Engine(10), "from 1 to 9"),
        (lambda: Engine(3)("1212121"), "the game is over"),
        (lambda: Engine(seed=-1), "seed is -1"),
        (lambda: play_match("human", "random"), "'human' is not a player"),
        (lambda: play_match("random", "cmd:true"), "use `c4 match`"),
        (lambda: play_match(None, "random"), "None is not a player"),
        (lambda: play_match("left", "right", games=0), "games is 0"),
        (lambda: play_match("left", "right", move_time="1s"), "number of seconds"),
        (lambda: accuracy("random"), "not a player"),
        (lambda: accuracy(leftmost, ["4"]), "none of the positions"),
        (lambda: accuracy(lambda _: None, [""]), "gave None, not a column"),
        (lambda: accuracy(lambda _: [], [""], batched=True), "0 moves for 1 positions"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
