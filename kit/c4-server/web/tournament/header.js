// The top of every screen: the title, progress, tabs, search, and the visitor's own bot.

import { make, setText } from "../shared/dom.js";
import { div, linkToPlayer, nameElement, span } from "./elements.js";
import { hasStarted, isFound, isOver, playerAddress } from "./state.js";
import { counted, formatted, recordText, runText } from "./words.js";

/** @import { State } from "./state.js" */

/** @param {(search: string) => void} onSearch */
export function header(onSearch) {
  const title = make("h1");
  const progressText = span("progress-text");
  const progress = make("progress", { ariaLabel: "Progress" });
  const tabs = {
    live: make("a", { href: "#live" }, "Live"),
    standings: make("a", { href: "#standings" }, "Standings"),
    bracket: make("a", { href: "#bracket" }, "Bracket"),
  };
  const nav = make("nav", { ariaLabel: "Screens" }, ...Object.values(tabs));
  const search = make("input", {
    type: "search",
    placeholder: "Find your bot",
    ariaLabel: "Find a bot",
    autocapitalize: "none",
    spellcheck: false,
  });
  const form = make("form", { role: "search" }, search);
  const trouble = make("p", { className: "trouble", role: "alert" });
  const ownBot = ownBotLink();
  const element = make(
    "header",
    {},
    div("top-bar", div("heading", title, progressText), ownBot.element, nav, form, progress),
    trouble,
  );

  search.addEventListener("input", () => onSearch(search.value));
  // A link to the screen that the search covers does not change the address.
  document.addEventListener("click", ({ target }) => {
    const link = target instanceof Element ? target.closest("a") : null;
    if (link?.hash === location.hash && search.value) setTimeout(() => onSearch(""));
  });

  /** @param {State} state @param {string} screen */
  function show(state, screen) {
    setText(title, state.setup.title);
    document.title = state.setup.title;
    setText(progressText, summaryOf(state));
    const { done, all } = progressOf(state);
    progress.hidden = state.status.phase !== "running";
    progress.value = all > 0 ? done / all : 0;

    tabs.live.hidden = state.status.phase === "report";
    tabs.bracket.hidden = state.bracket === null;
    const isOnlyScreen = tabs.live.hidden && tabs.bracket.hidden && screen === "standings";
    nav.hidden = !hasStarted(state) || isOnlyScreen;
    for (const [name, tab] of Object.entries(tabs)) {
      tab.ariaCurrent = name === screen ? "page" : null;
    }

    if (search.value !== state.search) search.value = state.search;
    form.onsubmit = (event) => {
      event.preventDefault();
      const found = state.rows.filter((row) => isFound(row.name, state.search));
      if (found.length !== 1) return;
      location.hash = playerAddress(found[0].name);
      search.blur();
      onSearch("");
    };

    ownBot.show(state);
    setText(trouble, troubleOf(state));
    trouble.hidden = trouble.textContent === "";
  }
  return { element, show };
}

function ownBotLink() {
  const [rank, name, record] = [span("rank"), nameElement(), span("record")];
  const element = make("a", { className: "own-bot" }, rank, name, record);
  /** @param {State} state */
  function show({ rows, followed, bracket, setup }) {
    const row = rows.find((row) => row.name === followed);
    element.hidden = followed === null || !(row || setup.not_loaded.includes(followed));
    linkToPlayer(element, name, followed ?? "");
    rank.hidden = !row || bracket !== null;
    if (!row) {
      element.href = "#standings";
      return setText(record, "Did not load");
    }
    setText(rank, `#${row.rank}`);
    setText(record, bracket ? runText(bracket, row.player) : recordText(row));
  }
  return { element, show };
}

/** A knockout goes by matches, since tie-breaks add games. @param {State} state */
function progressOf({ standings, bracket }) {
  if (!bracket) return { done: standings.games, all: standings.planned ?? 0, unit: "games" };
  const matches = bracket.rounds.flatMap((round) => round.matches);
  const real = matches.filter((match) => match.decided_by !== "bye");
  const done = real.filter((match) => match.winner !== null).length;
  return { done, all: real.length, unit: "matches" };
}

/** @param {State} state */
function summaryOf(state) {
  if (!hasStarted(state)) return "";
  const { done, all, unit } = progressOf(state);
  const players = counted(state.rows.length, "player");
  if (isOver(state)) return `${players} · ${counted(state.standings.games, "game")}`;
  return `${players} · ${formatted(done)} of ${formatted(all)} ${unit}`;
}

/** @param {State} state */
function troubleOf({ link }) {
  if (link.state === "closed") return `The server closed the connection: ${link.reason}.`;
  return link.state === "lost" ? "No connection: this may be out of date. Trying again…" : "";
}
