// One player: its figures, forfeits and typical mistakes, and its games against each opponent.

import { KeyedList, button, card, isolated, make, setText } from "../shared/dom.js";
import { changeDetector, checkHint, div, nameElement, span, textList } from "./elements.js";
import { gameList } from "./game-list.js";
import { gameReplay } from "./game-replay.js";
import { gamesOf, playerAddress } from "./state.js";
import {
  REASONS,
  accuracyText,
  counted,
  eloText,
  formatted,
  recordText,
  runText,
  shareText,
} from "./words.js";

/** @import { Actions, Details, Game, PlayerDetails, Row, State, View } from "./state.js" */

/** The least time between two requests for a player's games. */
const REFRESH_MS = 3000;

/** @param {Actions} actions @param {AbortSignal} closed @returns {View} */
export function playerScreen(actions, closed) {
  /** @type {State} */
  let state;
  /** The player's details, and what the page knew when it asked for them.
   * @type {{ row: Row, link: State["link"], details: Details } | null} */
  let loaded = null;
  let request = /** @type {"idle" | "waiting" | "resting"} */ ("idle");
  let hasFailed = false;
  /** It stays open even if the server's sample drops it. @type {Game | null} */
  let openGame = null;

  const summary = playerSummary(actions);
  const forfeits = forfeitList();
  const mistakes = textList("mistakes");
  const mistakesCard = card("Typical mistakes", mistakes.element);
  const games = gameList(() => show(state));
  const replay = gameReplay(actions, closed);
  const message = make("p", { className: "empty", role: "status" });
  const lists = div("lists", forfeits.element, games.element, mistakesCard);
  const columns = div("player-columns", lists, replay.element);
  const isNewAddress = changeDetector();

  /** @param {Row} row */
  async function refresh(row) {
    const isCurrent =
      loaded?.row.player === row.player &&
      loaded.link === state.link &&
      gamesOf(loaded.row) === gamesOf(row) &&
      (loaded.row.accuracy === null) === (row.accuracy === null);
    if (isCurrent || request !== "idle" || closed.aborted) return;
    request = "waiting";
    const { link } = state;
    const details = await actions.details(row.player, closed).catch(() => null);
    hasFailed = details === null;
    if (details) loaded = { row, link, details };
    request = "resting";
    show(state);
    setTimeout(() => {
      request = "idle";
      show(state);
    }, REFRESH_MS);
  }

  /** @param {State} newState */
  function show(newState) {
    if (closed.aborted) return;
    state = newState;
    const name = state.parameters.get("name") ?? "";
    const row = state.rows.find((row) => row.name === name);
    // A resumed run may number its players differently.
    const details = loaded?.row.player === row?.player ? loaded?.details : undefined;
    summary.element.hidden = !row;
    columns.hidden = !details;
    message.hidden = Boolean(details);
    if (!row) return setText(message, `No bot called “${isolated(name)}” has played here.`);
    summary.show(state, row);
    setText(message, hasFailed ? "The games did not arrive. Trying again…" : "Loading the games…");
    refresh(row);
    if (details) showDetails(row, details);
  }

  /** @param {Row} row @param {Details} details */
  function showDetails(row, details) {
    const own = details.players[row.player];
    forfeits.show(state, row, own.forfeits);
    mistakes.show(own.mistakes);
    mistakesCard.hidden = own.mistakes.length === 0;

    const listed = games.filter(state, row, details);
    const wanted = state.parameters.get("game");
    const stillOpen = openGame && games.admits(openGame) ? [openGame] : [];
    const candidates = [...stillOpen, ...listed, ...own.forfeits.map((forfeit) => forfeit.game)];
    const named = candidates.find((game) => String(game.id) === wanted);
    openGame = (wanted === null ? (stillOpen[0] ?? listed[0]) : named) ?? null;
    games.show(state, openGame);
    replay.show(
      state,
      openGame,
      wanted === null ? "No game to replay." : "That game is not among those kept here.",
    );
    if (isNewAddress(wanted) && named) replay.element.scrollIntoView({ block: "nearest" });
  }
  return { element: div("player-screen", summary.element, message, columns), show };
}

/** @param {Actions} actions */
function playerSummary(actions) {
  const name = nameElement();
  const follow = button("", () => {});
  const presence = span("quiet");
  /** @type {[string, (row: Row, state: State) => string][]} */
  const figures = [
    ["Rank", (row, { rows, bracket }) => (bracket ? "" : `${row.rank} of ${rows.length}`)],
    ["Knockout", (row, { bracket }) => (bracket ? runText(bracket, row.player) : "")],
    ["Elo", (row) => (gamesOf(row) > 0 ? `${eloText(row)} ± ${row.margin}` : "")],
    ["Score", shareText],
    ["Won–drawn–lost", recordText],
    ["Forfeits", (row) => formatted(row.forfeits)],
    ["Time a move", (row) => (gamesOf(row) > 0 ? `${row.msPerMove.toFixed(2)} ms` : "")],
    ["Accuracy", accuracyText],
  ];
  const values = figures.map(() => make("dd"));
  const cells = figures.map(([label], index) => div("", make("dt", {}, label), values[index]));
  const element = make(
    "section",
    { className: "card summary" },
    div("summary-heading", make("h2", {}, name), presence, follow),
    make("dl", {}, ...cells),
  );

  /** @param {State} state @param {Row} row */
  function show(state, row) {
    setText(name, row.name);
    figures.forEach(([, text], index) => {
      setText(values[index], text(row, state));
      cells[index].hidden = values[index].textContent === "";
    });
    const isFollowed = state.followed === row.name;
    setText(follow, isFollowed ? "Following" : "Follow this bot");
    follow.ariaPressed = String(isFollowed);
    follow.onclick = () => actions.follow(isFollowed ? null : row.name);

    const agent = state.agents.find((agent) => agent.name === row.name);
    setText(presence, agent ? `Agent: ${agent.is_connected ? "connected" : "away"}` : "");
  }
  return { element, show };
}

function forfeitList() {
  /** @typedef {{ forfeit: PlayerDetails["forfeits"][number], row: Row, names: string[] }} Item */
  const newRow = () => {
    const [title, link] = [make("b"), make("a")];
    /** @param {Item} item */
    function update({ forfeit: { count, game }, row, names }) {
      const opponent = names[game.players.find((player) => player !== row.player) ?? row.player];
      setText(title, `${counted(count, "game")}: ${REASONS[game.ending.reason]}`);
      setText(link, `Replay ${count > 1 ? "the first" : "it"}, against ${isolated(opponent)}`);
      link.href = playerAddress(row.name, { game: String(game.id) });
    }
    return { element: make("p", {}, title, make("br"), link), update };
  };
  const list = div("forfeit-list");
  const rows = new KeyedList(list, ({ forfeit }) => forfeit.game.id, newRow);
  const element = card("Forfeits", list, checkHint());

  /** @param {State} state @param {Row} row @param {PlayerDetails["forfeits"]} forfeits */
  function show({ setup }, row, forfeits) {
    element.hidden = forfeits.length === 0;
    rows.show(forfeits.map((forfeit) => ({ forfeit, row, names: setup.names })));
  }
  return { element, show };
}
