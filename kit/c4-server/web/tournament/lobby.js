// Before the start: how to follow and to enter, and who has entered.

import { KeyedList, button, isolated, make, setText } from "../shared/dom.js";
import { changeDetector, div, nameElement, span, unlessAimedAt } from "./elements.js";
import { invitation } from "./invitation.js";
import { isFound } from "./state.js";
import { counted } from "./words.js";

/** @import { Actions, Agent, State, View } from "./state.js" */
/** @typedef {{ name: string, agent: Agent | null, state: State }} Entrant */

/** The names get smaller once they take up more letters than fit on the projector. */
const LETTERS_THAT_FIT = 520;
const LETTERS_BETWEEN = 3;

/** @param {Actions} actions @returns {View} */
export function lobbyScreen(actions) {
  const phones = invitation();
  const server = span("");
  const agentAddress = make(
    "code",
    { className: "address" },
    server,
    make("wbr"),
    "/agent/NAME/SECRET",
  );
  const entry = div(
    "entry",
    span("label", "To enter your agent, connect it to"),
    agentAddress,
    span("label", "Make up your own NAME and SECRET, and leave it running."),
  );
  const localOnly = make(
    "p",
    { className: "label" },
    "Only this computer can connect. To let phones and laptops in, start again with ",
    make("code", {}, "--host 0.0.0.0"),
  );
  const heading = make("h2");
  const waiting = make("p", { className: "label", role: "status" });
  const hint = span("label hint", "Tap your bot to follow it.");
  const list = make("ul", { className: "entrants" });
  const entrants = new KeyedList(
    list,
    ({ name }) => name,
    () => entrantChip(actions),
  );
  const redraw = unlessAimedAt(list);
  const isNewChoice = changeDetector();
  const element = div(
    "lobby",
    make("section", { className: "card joining" }, phones.element, entry, localOnly),
    make(
      "section",
      { className: "card field" },
      div("field-heading", heading, waiting),
      hint,
      list,
    ),
  );

  /** @param {State} state */
  function show(state) {
    const addresses = state.setup.invitation?.addresses;
    phones.show(state);
    entry.hidden = !state.status.takes_entries;
    setText(server, addresses?.agents.replace(/\/$/, "") ?? "");
    localOnly.hidden = !addresses?.is_local;

    // The newest agent comes first, where its owner is looking for it.
    const agents = state.agents.toReversed().map((agent) => ({ name: agent.name, agent, state }));
    const bots = state.setup.names.map((name) => ({ name, agent: null, state }));
    const all = [...agents, ...bots];
    setText(heading, counted(all.length, "player"));
    setText(waiting, waitingFor(state));
    const letters = all.reduce((sum, { name }) => sum + name.length + LETTERS_BETWEEN, 0);
    list.style.setProperty("--scale", String(Math.min(1, Math.sqrt(LETTERS_THAT_FIT / letters))));
    const found = all.filter(({ name }) => isFound(name, state.search));
    redraw(() => entrants.show(found), isNewChoice(state.followed, state.search));
  }
  return { element, show };
}

/** @param {State} state */
function waitingFor({ status, agents }) {
  if (status.phase === "loading") return "Starting the bots…";
  const away = agents.filter((agent) => !agent.is_connected).length;
  if (away > 0) return `Resuming: waiting for ${counted(away, "agent")} to connect again`;
  return "Waiting for the start";
}

/** @param {Actions} actions */
function entrantChip(actions) {
  const name = nameElement();
  const follow = make("button", { type: "button", className: "follow" }, name);
  const remove = button("×", () => {}, "remove");
  const element = make("li", {}, follow, remove);
  /** @param {Entrant} entrant */
  function update({ name: text, agent, state }) {
    setText(name, text);
    element.title = text;
    follow.ariaPressed = String(state.followed === text);
    follow.onclick = () => actions.follow(state.followed === text ? null : text);
    element.dataset.kind = agent === null ? "bot" : agent.is_connected ? "agent" : "away";
    remove.hidden = !(agent && state.isPresenter && state.status.takes_entries);
    remove.ariaLabel = `Remove ${isolated(text)}`;
    remove.onclick = () => actions.command({ action: "remove_agent", name: text });
  }
  return { element, update };
}
