// Steps through the games that are embedded in a report.

/**
 * @typedef {object} Replay
 * @property {string[]} names
 * @property {number} columns
 * @property {number} rows
 * @property {string} moves
 * @property {number[][]} discs the column and row of each move
 * @property {number[][]} winning
 * @property {number | null} winner
 * @property {string} reason
 */

/** @param {string} id */
const element = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const [player, lost, choice, board, step, caption] = [
  "player",
  "lost",
  "game",
  "board",
  "step",
  "caption",
].map(element);
/** @type {Replay[]} */
const games = JSON.parse(element("games").textContent ?? "[]");

/** @param {Replay} game */
function result(game) {
  return game.winner === null ? "draw" : `${game.names[game.winner]} wins by ${game.reason}`;
}

function draw() {
  const game = games[Number(choice.value)];
  if (!game) return;
  const plies = Number(step.value);
  const cells = Array.from({ length: game.columns * game.rows }, () =>
    document.createElement("div"),
  );
  /** @param {number[]} place */
  const cell = ([column, row]) => cells[(game.rows - 1 - row) * game.columns + column];
  game.discs.slice(0, plies).forEach((place, ply) => {
    cell(place).className = `side${ply % 2}`;
    cell(place).textContent = "xo"[ply % 2];
  });
  if (plies === game.discs.length)
    game.winning.forEach((place) => cell(place).classList.add("winning"));
  board.style.gridTemplateColumns = `repeat(${game.columns}, 1fr)`;
  board.replaceChildren(...cells);
  board.ariaLabel = `The board after the moves ${game.moves.slice(0, plies)}`;
  caption.textContent = `${game.names[0]} (x) against ${game.names[1]} (o), move ${plies} of ${game.moves}: ${result(game)}`;
}

function open() {
  step.max = String(games[Number(choice.value)]?.discs.length ?? 0);
  step.value = step.max;
  draw();
}

function list() {
  lost.disabled = !player.value;
  const wanted = [...games.entries()].filter(
    ([, game]) =>
      !player.value ||
      (lost.checked
        ? game.winner !== null && game.names[1 - game.winner] === player.value
        : game.names.includes(player.value)),
  );
  choice.replaceChildren(
    ...wanted.map(
      ([index, game]) =>
        new Option(`${index + 1}. ${game.names.join(" v ")}: ${result(game)}`, String(index)),
    ),
  );
  open();
}

player.addEventListener("change", list);
lost.addEventListener("change", list);
choice.addEventListener("change", open);
step.addEventListener("input", draw);
list();
