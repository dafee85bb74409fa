import copy
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from c4kit import Position, random_positions

SIZES = ["7x6", "4x4", "6x7", "10x10"]
DRAWN_4X4 = "1212212134344343"


def grid_by_hand(columns, rows, history):
    grid = [[0] * columns for _ in range(rows)]
    for ply, column in enumerate(history):
        lowest_empty = max(row for row in range(rows) if grid[row][column] == 0)
        grid[lowest_empty][column] = 1 + ply % 2
    return grid


def test_strings_count_from_one_and_lists_from_zero():
    position = Position("4453")
    assert position.history == [3, 3, 4, 2]
    for same in ([3, 3, 4, 2], (3, 3, 4, 2), np.array([3, 3, 4, 2]), " 4, 4, 5, 3\r\n", position):
        assert Position(same).moves == "4453"
    assert Position() == Position("") == Position("-") == Position([])


@pytest.mark.parametrize("size", SIZES)
def test_every_form_gives_the_same_position(size):
    for position in random_positions(50, size, plies=range(15), seed=1):
        grid = np.array(grid_by_hand(position.columns, position.rows, position.history))
        assert position.grid() == grid.tolist() == np.asarray(position).tolist()
        mover, opponent = position.planes()
        assert (mover == (grid == position.turn)).all()
        assert (opponent == (grid == 3 - position.turn)).all()
        forms = [
            Position(position.moves, size),
            Position(position.stacks, size),
            Position(grid),
            Position(grid.tolist()),
            Position(list(grid)),
            Position(np.where(grid == 2, -1.0, grid)),
            Position.from_grid(grid.ravel(), size),
            Position.from_grid(mover - opponent, to_move=1),
            Position.from_grid((3 - grid) % 3, to_move=3 - position.turn),
            Position(np.fliplr(grid)).mirrored(),
            Position(np.fliplr(np.asarray(position.mirrored()))),
        ]
        for form in forms:
            assert form == position and hash(form) == hash(position)
            for again in (eval(repr(form)), pickle.loads(pickle.dumps(form)), copy.deepcopy(form)):
                assert (again, again.moves) == (form, form.moves)


def test_a_move_makes_a_new_position():
    before = Position("121212")
    after = before.after(np.int64(0))
    assert (before.is_over, before.winner, before.turn, before.plies) == (False, None, 1, 6)
    assert (after.is_over, after.winner, after.legal_moves) == (True, 1, ())
    drawn = Position(DRAWN_4X4, "4x4")
    assert (drawn.is_over, drawn.winner) == (True, None)


@pytest.mark.parametrize("size", SIZES)
def test_the_legal_moves_are_the_columns_with_room(size):
    rng = random.Random(1)
    for _ in range(50):
        position = Position(size=size)
        while not position.is_over:
            top_row = position.grid()[0]
            assert position.legal_moves == tuple(np.flatnonzero(np.equal(top_row, 0)))
            position = position.after(rng.choice(position.legal_moves))


def test_no_order_of_moves_is_made_up_for_discs():
    position = Position("-/-/R/BR/B/-/-").after(0)
    assert position == Position("44531")
    assert (position.moves, position.history) == (None, None)


def test_arrays_are_the_callers_own():
    position = Position("44")
    position.planes()[:] = 5
    np.asarray(position)[:] = 5
    assert position.planes().sum() == 2
    assert (position.planes().dtype, position.planes().shape) == (np.float32, (2, 6, 7))
    assert np.asarray(position, dtype=float).dtype == float
    assert np.array([position] * 3).shape == (3, 6, 7)


def test_pictures_show_each_disc_and_count_columns_from_zero():
    position = Position("1212121")
    assert str(position).splitlines()[-1].split() == list("0123456")
    picture = ElementTree.fromstring(position._repr_svg_())
    fills = [circle.get("fill") for circle in picture.iterfind("{*}circle")]
    assert [fills.count(fill) for fill in ("#e23d33", "#ffcb33", "none")] == [4, 3, 4]
    assert [label.text for label in picture.iterfind("{*}text")] == list("0123456")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Position("440"), "move 3 is '0'"),
        (lambda: Position("1111111"), "column 1 is full"),
        (lambda: Position([0] * 7), "index 6: column 0 is full"),
        (lambda: Position([3, 7]), "index 1: 7 is no column.* 0 to 6"),
        (lambda: Position(4453), "4453 is not a position"),
        (lambda: Position([0] * 42), "use Position.from_grid"),
        (lambda: Position(None), "None is not a position"),
        (lambda: Position({3, 4}), "is not a position"),
        (lambda: Position("44", "3x3"), "not a board size"),
        (lambda: Position("44", (6, 7)), "not a board size"),
        (lambda: Position(Position(), "8x7"), "7 columns and 6 rows, but the size is 8x7"),
        (lambda: Position(np.zeros((7, 6)), "7x6"), "6 columns and 7 rows"),
        (lambda: Position(np.zeros((2, 6, 7))), "2 rows of 6 cells"),
        (lambda: Position(np.zeros((6, 7, 2))), r"a cell is \[0.0, 0.0\]"),
        (lambda: Position(np.full((6, 7), np.nan)), "a cell is nan"),
        (lambda: Position([[0] * 7] * 5 + [[0] * 6]), "row 5"),
        (lambda: Position(np.flipud(Position("4"))), "column 3 .* row 0 must be the top"),
        (lambda: Position(2 * np.asarray(Position("4"))), "to_move"),
        (lambda: Position.from_grid(np.asarray(Position("4")), to_move=1), "no game reaches"),
        (lambda: Position.from_grid(np.asarray(Position("44")), to_move=-1), "both 2 and -1"),
        (lambda: Position.from_grid([0] * 42, to_move=0), "to_move is 0"),
        (lambda: Position.from_grid([0] * 41), "41 cells"),
        (lambda: Position().after(-1), "-1 is no column"),
        (lambda: Position().after(3.0), "3.0 is no column"),
        (lambda: Position().after(10**30), "is no column"),
        (lambda: Position("1212121").after(3), "over"),
        (lambda: random_positions(8, plies=1), "only 7 different"),
        (lambda: random_positions(1, plies=42), "plies is 42"),
        (lambda: random_positions(1, plies=[]), "plies is empty"),
        (lambda: random_positions(10**12), "count is"),
    ],
)
def test_bad_input_is_refused_with_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_random_positions_are_different_unfinished_and_repeatable():
    positions = random_positions(600, plies=range(5, 40), seed=3)
    assert len(set(positions)) == 600
    assert {position.plies for position in positions} == set(range(5, 40))
    assert not any(position.is_over for position in positions)
    assert positions == random_positions(600, plies=range(5, 40), seed=3)
    assert positions != random_positions(600, plies=range(5, 40), seed=4)
