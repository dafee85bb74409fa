//! Positions as grids of numbers, with the top row first.

use c4_rules::{Position, PositionError, Side, Size};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyByteArray, PySequence};

use crate::arguments::{quote, sequence, value_error};

const EMPTY: i8 = 0;

/// The number of one player's discs. The other's are 2 or -1.
const PLAYER_ONE: i8 = 1;

/// 1 for the player who opens, and 2 for the other.
pub fn player_number(side: Side) -> u8 {
    side as u8 + 1
}

/// Each cell's disc, row by row from the top.
pub fn cells(position: &Position) -> impl Iterator<Item = Option<Side>> {
    let size = position.size();
    let rows = (0..size.rows()).rev();
    rows.flat_map(move |row| (0..size.columns()).map(move |column| position.cell(column, row)))
}

/// The `cells` as 0, 1 and 2.
pub fn numbers(position: &Position) -> Vec<u8> {
    cells(position).map(|cell| cell.map_or(0, player_number)).collect()
}

/// A new numpy array of `shape`, from the bytes of its items.
pub fn numpy_array<'py>(
    py: Python<'py>,
    shape: &[usize],
    dtype: &str,
    bytes: &[u8],
) -> PyResult<Bound<'py, PyAny>> {
    static NDARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    NDARRAY.import(py, "numpy", "ndarray")?.call1((shape, dtype, PyByteArray::new(py, bytes)))
}

/// The position in `grid`, which is a list of rows, or one flat list for a board of `size`.
/// `to_move` is the number of the discs of the side to move. Without it, 1 opened the game.
pub fn read(
    grid: &Bound<'_, PySequence>,
    size: Option<Size>,
    to_move: Option<&Bound<'_, PyAny>>,
) -> PyResult<Position> {
    let (size, cells) = if has_rows(grid)? { read_rows(grid)? } else { read_flat(grid, size)? };
    let to_move = to_move.map(read_to_move).transpose()?;
    let uses = |number: i8| cells.contains(&number) || to_move == Some(number);
    if uses(2) && uses(-1) {
        return Err(value_error(
            "the players are 1 and 2, or 1 and -1, but both 2 and -1 are used",
        ));
    }

    let discs = cells.iter().filter(|&&number| number != EMPTY).count();
    let side_of_player_one = match to_move {
        None => Side::First,
        Some(PLAYER_ONE) => Side::after(discs),
        Some(_) => Side::after(discs).other(),
    };
    let disc = |column: usize, row: usize| {
        let row_from_top = size.rows() - 1 - row;
        match cells[row_from_top * size.columns() + column] {
            EMPTY => None,
            PLAYER_ONE => Some(side_of_player_one),
            _ => Some(side_of_player_one.other()),
        }
    };
    Position::from_grid(size, disc).map_err(|error| value_error(explain(&error, to_move)))
}

/// Whether the items of `items` are sequences themselves.
pub fn has_rows(items: &Bound<'_, PySequence>) -> PyResult<bool> {
    Ok(items.len()? > 0 && sequence(&items.get_item(0)?)?.is_some())
}

fn read_rows(grid: &Bound<'_, PySequence>) -> PyResult<(Size, Vec<i8>)> {
    let (rows, columns) = (grid.len()?, grid.get_item(0)?.len()?);
    let size = Size::new(columns, rows).map_err(|_| {
        value_error(format!("the grid has {rows} rows of {columns} cells; each must be 4 to 10"))
    })?;
    let mut cells = Vec::with_capacity(size.cells());
    for index in 0..rows {
        match sequence(&grid.get_item(index)?)? {
            Some(row) if row.len()? == columns => cells.extend(read_cells(&row)?),
            _ => {
                let cause = format!("row {index} is not a list of {columns} cells, as row 0 is");
                return Err(value_error(cause));
            }
        }
    }
    Ok((size, cells))
}

fn read_flat(grid: &Bound<'_, PySequence>, size: Option<Size>) -> PyResult<(Size, Vec<i8>)> {
    let (size, found) = (size.unwrap_or(Size::STANDARD), grid.len()?);
    if found != size.cells() {
        let cause = format!("the grid has {found} cells, but {size} has {}", size.cells());
        return Err(value_error(format!("{cause}; give its size, or a list of rows")));
    }
    Ok((size, read_cells(grid)?))
}

fn read_cells(cells: &Bound<'_, PySequence>) -> PyResult<Vec<i8>> {
    let read = |cell: PyResult<Bound<'_, PyAny>>| {
        let cell = cell?;
        one_of(&[EMPTY, PLAYER_ONE, 2, -1], &cell).ok_or_else(|| {
            let advice = "use 0 for an empty one, and 1 and 2 (or 1 and -1) for discs";
            value_error(format!("a cell is {}; {advice}", quote(&cell)))
        })
    };
    cells.try_iter()?.map(read).collect()
}

fn read_to_move(value: &Bound<'_, PyAny>) -> PyResult<i8> {
    one_of(&[PLAYER_ONE, 2, -1], value).ok_or_else(|| {
        let advice = "give the number of that player's discs: 1, 2 or -1";
        value_error(format!("to_move is {}; {advice}", quote(value)))
    })
}

/// The one of `numbers` that `value` equals. Grids for neural networks hold floats.
fn one_of(numbers: &[i8], value: &Bound<'_, PyAny>) -> Option<i8> {
    let value: f64 = value.extract().ok()?;
    numbers.iter().copied().find(|&number| f64::from(number) == value)
}

/// The rules' messages speak of stacks and count from 1. These speak of grids and count from 0.
fn explain(error: &PositionError, to_move: Option<i8>) -> String {
    let who_opened = match to_move {
        None => "1 is taken to have opened, unless Position.from_grid is given to_move".to_owned(),
        Some(number) => format!("going by to_move={number}"),
    };
    match error {
        PositionError::Floating(column) => format!(
            "column {column} has a disc above an empty cell; row 0 must be the top. For a bot's \
             board[column][row], give list(zip(*board))[::-1]"
        ),
        PositionError::DiscCount { first, second } => format!(
            "no game reaches this grid: the player who opened has {first} discs, and the other \
             {second} ({who_opened})"
        ),
        PositionError::NoOrder => format!(
            "no game reaches this grid: the players cannot have stacked these discs by taking \
             turns ({who_opened})"
        ),
        other => other.to_string(),
    }
}
