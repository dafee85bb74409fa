// The screen for the projector: the featured game, beside the leaders or the bracket.

import { disc } from "../shared/board.js";
import { isolated, make, setText } from "../shared/dom.js";
import { bracketAroundFeatured } from "./bracket.js";
import { div, linkToPlayer, nameElement, span } from "./elements.js";
import { featuredGame } from "./featured.js";
import { invitation } from "./invitation.js";
import { leaders } from "./leaders.js";
import { isOver } from "./state.js";
import { counted, eloText } from "./words.js";

/** @import { Actions, State, View } from "./state.js" */

const CONFETTI_DISCS = 36;

/** @param {Actions} actions @param {AbortSignal} closed @returns {View} */
export function stageScreen(actions, closed) {
  const [game, podium, interval] = [featuredGame(), podiumView(), intervalView()];
  const [league, knockout] = [leaders(closed), bracketAroundFeatured(actions)];
  const phones = invitation();
  const heading = make("h2");
  const side = make("section", { className: "card side", ariaLabel: "Results" });
  side.append(heading, league.element, knockout.element, phones.element);
  const element = div(
    "stage",
    div("spotlight", game.element, podium.element, interval.element),
    side,
  );

  /** @param {State} state */
  function show(state) {
    const { kind } = state.featured;
    /** @type {[View, boolean][]} */
    const views = [
      [game, kind === "game"],
      [podium, kind === "podium"],
      [interval, kind === "nothing"],
      [league, state.bracket === null],
      [knockout, state.bracket !== null],
    ];
    for (const [view, isShown] of views) {
      view.element.hidden = !isShown;
      if (isShown) view.show(state);
    }
    phones.show(state);
    heading.hidden = state.bracket !== null;
    const ongoing = state.status.hold === "holding" ? "Before the final" : "Standings";
    setText(heading, isOver(state) ? "Final standings" : ongoing);
  }
  return { element, show };
}

/** What stands in for a game while there is none to show. @returns {View} */
function intervalView() {
  const [headline, line] = [make("h2"), make("p")];
  const finalists = [nameElement(), nameElement()];
  const pairing = div("pairing", finalists[0], span("label", "against"), finalists[1]);
  const element = make("section", { className: "interval" }, headline, pairing, line);
  return {
    element,
    show({ bracket, status, setup }) {
      const slots = bracket?.rounds.at(-1)?.matches[0].slots ?? [];
      const isBeforeFinal = slots.length > 0 && slots.every((slot) => slot !== null);
      pairing.hidden = !isBeforeFinal;
      slots.forEach((slot, index) =>
        setText(finalists[index], slot ? setup.names[slot.player] : ""),
      );
      setText(headline, isBeforeFinal ? "The final" : "The bots are playing");
      const isHeld = status.hold === "holding";
      setText(line, isHeld ? "Coming up" : "The next game will be shown here.");
    },
  };
}

function confetti() {
  const discs = Array.from({ length: CONFETTI_DISCS }, (_, index) => {
    const element = disc(index % 2 === 0 ? 1 : 2);
    element.style.setProperty("left", `${(100 * index) / CONFETTI_DISCS}%`);
    element.style.setProperty("animation-delay", `${3.5 * Math.random()}s`);
    return element;
  });
  return div("confetti", ...discs);
}

/** @returns {View} */
function podiumView() {
  const headline = make("h2");
  const steps = [0, 1, 2].map(() => {
    const [name, record, rank] = [nameElement(), span("record"), span("step")];
    return { link: make("a", {}, name, record, rank), name, record, rank };
  });
  const element = make("section", { className: "podium" }, confetti(), headline);
  element.append(div("steps", ...steps.map((step) => step.link)));
  return {
    element,
    show({ rows, bracket }) {
      // The two who lost a semi-final share a place, so a knockout's podium has only the finalists.
      const placed = rows.slice(0, bracket ? 2 : 3);
      const winners = rows.filter((row) => row.rank === 1);
      const tie = `${winners.length} bots share first place`;
      setText(headline, winners.length === 1 ? `${isolated(winners[0].name)} wins!` : tie);
      steps.forEach(({ link, name, record, rank }, index) => {
        const row = placed.at(index);
        link.hidden = !row;
        if (!row) return;
        linkToPlayer(link, name, row.name);
        link.dataset.rank = String(row.rank);
        const sharing = rows.slice(placed.length).filter((other) => other.rank === row.rank);
        const merit = bracket ? `won ${counted(row.wins, "game")}` : `Elo ${eloText(row)}`;
        const equals = sharing.length === 1 ? isolated(sharing[0].name) : `${sharing.length} more`;
        setText(record, sharing.length > 0 ? `level with ${equals}` : merit);
        setText(rank, String(row.rank));
      });
    },
  };
}
