// Who wins with perfect play, over the moves of a game. Only the shapes are SVG and stretch with
// the graph. The labels are HTML and few, so they keep their size and stay apart on any board.

import { disc } from "../shared/board.js";
import { make, svg } from "../shared/dom.js";
import { seatAt } from "../shared/game.js";

/** @import { GameView, Seat } from "../shared/game.js" */
/** @import { Review, ReviewedMove, Verdict } from "./types.js" */
/** @typedef {"win-to-loss" | "win-to-draw" | "draw-to-loss"} MistakeKind */

/** @type {Record<MistakeKind, string>} */
const MISTAKE_NAMES = {
  "win-to-loss": "win to loss",
  "win-to-draw": "win to draw",
  "draw-to-loss": "draw to loss",
};

/** Heights in the graph, from its top. */
const LEVEL = { red: 15, draw: 50, yellow: 85 };
const HEIGHT = 100;
const MOST_TICKS = 6;

/** @param {ReviewedMove} mistake @returns {MistakeKind} */
export function kindOf({ before, after }) {
  if (before === "draw") return "draw-to-loss";
  return after === "draw" ? "win-to-draw" : "win-to-loss";
}

/** The shape that stands for a kind of mistake. @param {MistakeKind} kind */
export const marker = (kind) => make("span", { className: `marker ${kind}` });

/** @param {Verdict | null} verdict @param {Seat} seat whose verdict it is */
function levelOf(verdict, seat) {
  if (verdict === null) return null;
  if (verdict === "draw") return LEVEL.draw;
  return (verdict === "win") === (seat === 1) ? LEVEL.red : LEVEL.yellow;
}

/** The shapes of the position after `ply` moves, which is one unit wide.
 * @param {number | null} level @param {number} ply */
function positionShapes(level, ply) {
  if (level === null)
    return [svg("rect", { class: "unknown", x: ply, y: 0, width: 1, height: HEIGHT })];
  const area = svg("rect", {
    class: level === LEVEL.red ? "red" : "yellow",
    x: ply,
    y: Math.min(level, LEVEL.draw),
    width: 1,
    height: Math.abs(level - LEVEL.draw),
  });
  return [area, svg("path", { class: "level", d: `M${ply} ${level}h1` })];
}

export class Graph {
  #shapes = svg("svg", { preserveAspectRatio: "none", role: "img" });
  #markers = make("div", { className: "markers" });
  #cursor = make("div", { className: "cursor" });
  #plot = make("div", { className: "plot" }, this.#shapes, this.#cursor, this.#markers);
  #ticks = make("div", { className: "ticks" });
  #legend = make("p", { className: "legend quiet" });
  element = make(
    "div",
    { className: "graph" },
    make(
      "div",
      { className: "levels" },
      make("span", {}, disc(1), " wins"),
      make("span", {}, "draw"),
      make("span", {}, disc(2), " wins"),
    ),
    this.#plot,
    make("span", { className: "axis" }, "move"),
    this.#ticks,
    this.#legend,
  );
  /** One more than the game has moves. */
  #positions = 1;

  /** @param {(ply: number) => void} go shows the position that was clicked */
  constructor(go) {
    this.#plot.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.#plot.getBoundingClientRect();
      const ply = Math.floor(((clientX - left) / width) * this.#positions);
      go(Math.max(0, Math.min(ply, this.#positions - 1)));
    });
  }

  /** @param {GameView} game @param {Review} review */
  draw(game, { moves, is_exact }) {
    const levels = [
      levelOf(moves[0]?.before ?? null, game.opener),
      ...moves.map(({ after }, ply) => levelOf(after, seatAt(game, ply))),
    ];
    this.#positions = levels.length;
    this.#plot.style.setProperty("--positions", String(levels.length));
    this.#shapes.setAttribute("viewBox", `0 0 ${levels.length} ${HEIGHT}`);
    const midline = svg("path", { class: "midline", d: `M0 ${LEVEL.draw}H${levels.length}` });
    this.#shapes.replaceChildren(midline, ...levels.flatMap(positionShapes));
    this.#markers.replaceChildren();

    const turns = [];
    for (const [ply, move] of moves.entries()) {
      const [from, to] = [levels[ply], levels[ply + 1]];
      if (!move.is_mistake || from === null || to === null) continue;
      const kind = kindOf(move);
      this.#shapes.append(svg("path", { class: kind, d: `M${ply + 1} ${from}V${to}` }));
      const element = this.#placed(marker(kind), ply + 1);
      element.style.top = `${to}%`;
      element.title = `Move ${ply + 1}: ${MISTAKE_NAMES[kind]}`;
      this.#markers.append(element);
      turns.push(element.title);
    }
    this.#shapes.ariaLabel = ["Who wins with perfect play", ...turns].join(". ");
    this.#drawTicks(moves.length);
    this.#drawLegend(is_exact);
  }

  /** @param {number} ply */
  showCursor(ply) {
    this.#placed(this.#cursor, ply + 0.5);
  }

  /** @param {number} length */
  #drawTicks(length) {
    const step = [1, 2, 5, 10].find((candidate) => length / candidate < MOST_TICKS) ?? 20;
    this.#ticks.replaceChildren();
    for (let ply = 0; ply <= length; ply += step) {
      this.#ticks.append(this.#placed(make("span", {}, String(ply)), ply + 0.5));
    }
  }

  /** @param {boolean} isExact */
  #drawLegend(isExact) {
    const kinds = /** @type {MistakeKind[]} */ (Object.keys(MISTAKE_NAMES));
    const keys = kinds.map((kind) => make("span", {}, marker(kind), MISTAKE_NAMES[kind]));
    const unknown = make("span", {}, make("span", { className: "marker unknown" }), "not solved");
    this.#legend.replaceChildren(...keys, ...(isExact ? [] : [unknown]));
  }

  /** @param {HTMLElement} element @param {number} x in positions from the left */
  #placed(element, x) {
    element.style.left = `${(100 * x) / this.#positions}%`;
    return element;
  }
}
