// The board: a button for each column, played by pointer, Tab and Enter, or the number keys.

import { make, onKey } from "./common.js";

export const COLOURS = ["empty", "Red", "Yellow"];

/** @param {number} player */
export const disc = (player) => make("span", { className: `disc p${player}` });

export class Board {
  element = make("div", { className: "board", role: "group", ariaLabel: "Board" });
  /** @type {HTMLButtonElement[]} */
  #columns = [];
  /** @type {import("./common.js").View | null} */
  #view = null;
  #play;

  /** @param {AbortSignal} signal @param {(column: number) => void} play */
  constructor(signal, play) {
    this.#play = play;
    onKey(signal, (key) => this.#columns["1234567890".indexOf(key === "a" ? "0" : key)]?.click());
  }

  /** @param {import("./common.js").View} view @param {boolean} canPlay */
  show(view, canPlay) {
    const before = this.#view;
    this.#view = view;
    if (view.size !== before?.size) this.#build(view);
    this.element.classList.toggle("won", view.winning.length > 0);
    this.#columns.forEach((element, column) => {
      const cells = view.board.map((row) => row[column]);
      const stack = cells
        .filter(Boolean)
        .toReversed()
        .map((player) => COLOURS[player]);
      element.ariaLabel = `Column ${column + 1}: ${stack.length ? `from the bottom, ${stack.join(", ")}` : "empty"}`;
      element.ariaDisabled = String(!canPlay || !view.valid_actions.includes(column));
      cells.forEach((player, row) => {
        /** @param {number[] | null} cell */
        const isHere = (cell) => cell?.[0] === row && cell[1] === column;
        const hole = element.children[row];
        // A disc that is already there is kept, so that its fall is not cut short.
        if (!hole.firstElementChild?.classList.contains(`p${player}`)) {
          hole.replaceChildren(
            ...(player ? [Board.#newDisc(player, before && isHere(view.last) ? row + 1 : 0)] : []),
          );
        }
        hole.firstElementChild?.classList.toggle("last", isHere(view.last));
        hole.firstElementChild?.classList.toggle("winning", view.winning.some(isHere));
      });
    });
  }

  /** @param {number} player @param {number} drop how many cells it falls */
  static #newDisc(player, drop) {
    const element = disc(player);
    element.classList.toggle("falling", drop > 0);
    element.style.setProperty("--drop", String(drop));
    return element;
  }

  /** @param {import("./common.js").View} view */
  #build({ board }) {
    document.body.style.setProperty("--columns", String(board[0].length));
    document.body.style.setProperty("--rows", String(board.length));
    this.#columns = board[0].map((_, column) => {
      const holes = board.map(() => make("span", { className: "hole" }));
      const element = make(
        "button",
        { className: "column", type: "button" },
        ...holes,
        String(column + 1),
      );
      element.addEventListener("click", () => {
        if (element.ariaDisabled === "false") this.#play(column);
      });
      return element;
    });
    this.element.replaceChildren(...this.#columns);
  }
}
