// The form that starts a game, beside those who wait for one.

import { Board } from "../shared/board.js";
import { card, make } from "../shared/dom.js";
import { roomsToJoin } from "./room-list.js";
import { openSession } from "./session.js";
import {
  EMPTY_GAME,
  GUEST,
  USUAL_SIZE,
  field,
  form,
  layout,
  nameInput,
  picker,
  sizePicker,
} from "./widgets.js";

/** @import { Screen } from "./types.js" */

const OPPONENTS = [
  ["none", "A friend, or an agent"],
  ["engine:1", "Engine level 1 (beginner)"],
  ["engine:2", "Engine level 2"],
  ["engine:3", "Engine level 3 (casual)"],
  ["engine:4", "Engine level 4"],
  ["engine:5", "Engine level 5 (club player)"],
  ["engine:6", "Engine level 6"],
  ["engine:7", "Engine level 7 (strong)"],
  ["engine:8", "Engine level 8"],
  ["engine:9", "Engine level 9 (very strong)"],
  ["engine", "Engine at full strength"],
];
const OPENERS = [
  ["1", "I do"],
  ["2", "My opponent"],
];
const CLOCKS = [
  ["none", "None"],
  ["10s", "10 s a move"],
  ["30s", "30 s a move"],
  ["60s", "60 s a move"],
];

/** @type {Screen} */
export function newGameScreen(_parameters, signal) {
  const name = nameInput();
  const opponent = picker(OPPONENTS, "engine:4");
  const size = sizePicker(USUAL_SIZE);
  const opener = picker(OPENERS, "1");
  const clock = picker(CLOCKS, "none");

  function start() {
    const room = `game-${Math.random().toString(36).slice(2, 8)}`;
    const session = openSession(room, {
      opponent: opponent.value,
      size: size.value,
      opener: opener.value,
      move_time: clock.value,
    });
    session.sit(name.value.trim() || GUEST);
    // A second click comes before the next screen does, and would start a second game.
    submit.disabled = true;
    location.hash = session.address;
  }

  const submit = make("button", { className: "primary" }, "Start game");
  const pair = [field("Board", size), field("Clock", clock)];
  const lastRow = [field("Who opens", opener), submit];
  const fields = form(
    start,
    field("Your name", name),
    field("Opponent", opponent),
    make("div", { className: "field-row" }, ...pair),
    make("div", { className: "field-row" }, ...lastRow),
  );
  const preview = new Board();
  const showPreview = () => preview.show({ ...EMPTY_GAME, size: size.value });
  size.addEventListener("change", showPreview);
  showPreview();
  const stage = make("div", { className: "preview", ariaHidden: "true" }, preview.element);
  return layout({
    urgent: [card("New game", fields)],
    stage: [stage],
    aside: [roomsToJoin(signal)],
  });
}
