// The featured game: its players, the board, and who would win with perfect play.

import { Board, disc } from "../shared/board.js";
import { isolated, make, setText } from "../shared/dom.js";
import { lengthOf, sidesOf } from "../shared/game.js";
import { div, linkToPlayer, nameElement, span } from "./elements.js";
import { endingText, pointsText, tieBreakText } from "./words.js";

/** @import { Ending, FeaturedGame, Match, Mistake, Side, State, View } from "./state.js" */

/** @returns {View} */
export function featuredGame() {
  const plates = [playerPlate(0), playerPlate(1)];
  const [occasion, moveNumber] = [span("occasion"), span("label")];
  const board = new Board();
  const perfectPlay = perfectPlayBar();
  const mistake = make("p", { className: "mistake" });
  const element = make(
    "section",
    { className: "featured", ariaLabel: "Featured game" },
    div("plates", plates[0].element, div("between", occasion, moveNumber), plates[1].element),
    div("board-space", board.element),
    perfectPlay.element,
    mistake,
  );

  /** @param {State} state */
  function show(state) {
    const game = state.featured;
    if (game.kind !== "game") return;
    const names = game.players.map((player) => state.setup.names[player]);
    const round = game.bracket_match && state.bracket?.rounds[game.bracket_match.round];
    const match = (game.bracket_match && round?.matches[game.bracket_match.index]) ?? null;

    plates.forEach((plate) => plate.show(state, game, match));
    setText(occasion, round?.name ?? "Featured");
    const ply = lengthOf(game);
    const move = ply > 0 && ply <= game.opening ? "Opening" : `Move ${ply}`;
    setText(moveNumber, state.status.is_paused ? `${move}, paused` : move);
    board.show(game, { marked: game.mistake ? [game.mistake.ply] : [] });
    perfectPlay.show(game, names, game.ending && resultText(game.ending, names, match, state));
    setText(mistake, game.mistake ? mistakeText(game.mistake, names) : "");
  }
  return { element, show };
}

/** @param {Side} side */
function playerPlate(side) {
  const [name, standing, points] = [nameElement(), span("label"), span("points")];
  const element = make("a", { className: "plate" }, disc(side === 0 ? 1 : 2));
  element.append(div("who", name, standing), points);
  /** @param {State} state @param {FeaturedGame} game @param {Match | null} match */
  function show({ setup, rows }, game, match) {
    const player = game.players[side];
    const slot = match?.slots.find((slot) => slot?.player === player);
    const rank = rows.find((row) => row.player === player)?.rank;
    linkToPlayer(element, name, setup.names[player]);
    setText(standing, slot ? `Seed ${slot.seed}` : `Rank ${rank}`);
    setText(points, slot && match?.games ? pointsText(slot.points) : "");
    const isActive = game.ending ? game.ending.winner === side : lengthOf(game) % 2 === side;
    element.classList.toggle("active", isActive);
  }
  return { element, show };
}

/** A bar for the position on the board, over a strip that has a cell for each move. At the end of
 * the game, the bar gives its result. */
function perfectPlayBar() {
  const verdict = make("span", { className: "verdict", role: "status" });
  const bar = div("perfect-play-bar", div("fill"), verdict);
  const strip = div("perfect-play-strip");
  strip.ariaHidden = "true";
  /** @param {FeaturedGame} game @param {string[]} names @param {string | null} result */
  function show(game, names, result) {
    const now = game.perfect_results.at(-1) ?? "unknown";
    const verdicts = {
      first: `${isolated(names[0])} wins with perfect play`,
      second: `${isolated(names[1])} wins with perfect play`,
      draw: "A draw with perfect play",
      unknown:
        game.perfect_results.length > 0 ? "Perfect play: too deep to solve" : "Perfect play: …",
    };
    bar.dataset.result = now;
    verdict.classList.toggle("result", result !== null);
    setText(verdict, result ?? verdicts[now]);

    // The strip has room for a full board, so its length does not tell when the game will end.
    const { columns, rows } = sidesOf(game);
    while (strip.children.length < columns * rows) strip.append(span(""));
    while (strip.children.length > columns * rows) strip.lastElementChild?.remove();
    [...strip.children].forEach((cell, ply) => {
      const isPlayed = ply < lengthOf(game);
      cell.className = isPlayed ? (game.perfect_results[ply + 1] ?? "unknown") : "";
      cell.classList.toggle("turning", game.mistake?.ply === ply);
    });
  }
  return { element: div("perfect-play", bar, strip), show };
}

/** @param {Mistake} mistake @param {string[]} names */
function mistakeText({ ply, side, column, better, was_winning }, names) {
  const threw = `Move ${ply + 1} threw away the ${was_winning ? "win" : "draw"}`;
  const played = `${isolated(names[side])} played column ${column + 1}`;
  const remedy = better === null ? "" : `, but ${better + 1} ${was_winning ? "wins" : "draws"}`;
  return `${threw}: ${played}${remedy}.`;
}

/** @param {Ending} ending @param {string[]} names @param {Match | null} match @param {State} state */
function resultText(ending, names, match, { setup }) {
  if (match === null || match.winner === null) return endingText(ending, names);
  const points = match.slots.map((slot) => slot?.points ?? 0).toSorted((a, b) => b - a);
  const score = `${points.map(pointsText).join("–")} ${tieBreakText(match)}`.trim();
  const takesMatch = `${isolated(setup.names[match.winner])} wins the match ${score}`;
  if (ending.reason === "four") return takesMatch;
  return `${ending.winner === null ? "A draw" : "A forfeit"}: ${takesMatch}`;
}
