// The whole standings, narrowed by the search, and the bots that did not load.

import { KeyedList, card, isolated, make, setText } from "../shared/dom.js";
import {
  changeDetector,
  checkHint,
  div,
  linkToPlayer,
  nameElement,
  span,
  textList,
  unlessAimedAt,
} from "./elements.js";
import { gamesOf, isFound, isOver } from "./state.js";
import { accuracyText, counted, eloText, formatted, shareText } from "./words.js";

/** @import { Row, State, View } from "./state.js" */
/** @typedef {{ row: Row, axis: { least: number, span: number }, state: State }} Line */

/**
 * The columns of plain numbers. The class says from which width of screen each is shown.
 * @type {{ heading: string, className: string, text: (row: Row) => string }[]}
 */
const COLUMNS = [
  { heading: "Score", className: "", text: shareText },
  { heading: "Won", className: "medium", text: (row) => formatted(row.wins) },
  { heading: "Drawn", className: "medium", text: (row) => formatted(row.draws) },
  { heading: "Lost", className: "medium", text: (row) => formatted(row.losses) },
  {
    heading: "Forfeits",
    className: "medium forfeits",
    text: (row) => (row.forfeits ? formatted(row.forfeits) : ""),
  },
  { heading: "ms a move", className: "wide", text: (row) => row.msPerMove.toFixed(2) },
  { heading: "Accuracy", className: "wide accuracy", text: accuracyText },
];

const EXPLANATION =
  "The players' mean Elo is 0, and a lead of 400 means odds of ten to one. Where two 95% ranges " +
  "overlap, the order could be chance. Score counts a win as 1 and a draw as ½.";
const ACCURACY = " Accuracy is the share of moves that kept a win or a draw.";

/** @param {string} text @param {string} className */
const heading = (text, className) => make("th", { scope: "col", className }, text);

/** @returns {View} */
export function standingsScreen() {
  const notices = textList("notices");
  const headings = make(
    "tr",
    {},
    heading("Rank", "place"),
    heading("Player", "player"),
    heading("Elo", ""),
    heading("95% range", "wide range"),
    ...COLUMNS.map((column) => heading(column.heading, column.className)),
  );
  const body = make("tbody");
  const lines = new KeyedList(body, ({ row }) => row.player, tableLine);
  const table = make("table", { ariaLabel: "Standings" }, make("thead", {}, headings), body);
  const nobody = make("p", { className: "empty", role: "status" });
  const explanation = make("p", { className: "quiet" });
  const notLoaded = textList("not-loaded");
  const notLoadedCard = card("Did not load, and so did not play", notLoaded.element, checkHint());
  const redraw = unlessAimedAt(body);
  const [hasChanged, isNewSearch] = [changeDetector(), changeDetector()];

  /** @param {State} state */
  function show(state) {
    const { rows, search, setup, status } = state;
    if (!hasChanged(rows, search, status, state.agents)) return;
    const held = status.hold === "holding" ? ["The last results are held back for now."] : [];
    const failures = `${counted(setup.not_loaded.length, "bot")} did not load: see below the table.`;
    const allNotices = [...held, ...(setup.not_loaded.length ? [failures] : []), ...setup.notices];
    notices.show(search === "" ? allNotices : held);

    const found = rows.filter((row) => isFound(row.name, search));
    const rated = rows.filter((row) => gamesOf(row) > 0);
    const least = Math.min(0, ...rated.map((row) => row.elo - row.margin));
    const greatest = Math.max(1, ...rated.map((row) => row.elo + row.margin));
    const axis = { least, span: greatest - least };
    redraw(() => lines.show(found.map((row) => ({ row, axis, state }))), isNewSearch(search));
    const hasAccuracy = rows.some((row) => row.accuracy !== null);
    table.classList.toggle("no-accuracy", !hasAccuracy);
    table.hidden = explanation.hidden = found.length === 0;
    const order = state.bracket ? "In a knockout, the rank is how far a player got. " : "";
    setText(explanation, order + EXPLANATION + (hasAccuracy ? ACCURACY : ""));

    const failed = setup.not_loaded.filter((name) => isFound(name, search));
    notLoaded.show(failed);
    notLoadedCard.hidden = failed.length === 0;
    nobody.hidden = found.length + failed.length > 0;
    setText(nobody, `No bot has “${isolated(search)}” in its name.`);
  }
  const element = div("standings", notices.element, table, nobody, explanation, notLoadedCard);
  return { element, show };
}

function tableLine() {
  const [rank, name, elo] = [span("rank"), nameElement(), make("td", { className: "elo" })];
  const link = make("a", {}, name);
  const [interval, margin] = [span("interval-bar"), span("margin")];
  const cells = COLUMNS.map(({ className }) => make("td", { className }));
  const element = make(
    "tr",
    {},
    make("td", { className: "place" }, rank),
    make("th", { scope: "row", className: "player" }, link),
    elo,
    make("td", { className: "wide range" }, div("", span("axis", interval), margin)),
    ...cells,
  );
  /** @param {Line} line */
  function update({ row, axis, state }) {
    const isRated = gamesOf(row) > 0;
    setText(rank, String(row.rank));
    rank.dataset.medal = isOver(state) ? String(row.rank) : "";
    linkToPlayer(link, name, row.name);
    setText(elo, eloText(row));
    setText(margin, isRated ? `± ${row.margin}` : "");
    interval.hidden = !isRated;
    interval.style.setProperty(
      "left",
      `${(100 * (row.elo - row.margin - axis.least)) / axis.span}%`,
    );
    interval.style.setProperty("width", `${(100 * 2 * row.margin) / axis.span}%`);
    COLUMNS.forEach((column, index) => setText(cells[index], column.text(row)));
    element.classList.toggle("followed", row.name === state.followed);
    element.classList.toggle(
      "away",
      state.agents.some((agent) => agent.name === row.name && !agent.is_connected),
    );
  }
  return { element, update };
}
