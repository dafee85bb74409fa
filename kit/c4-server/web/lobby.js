// The list of rooms, and the form that starts a game.

import { address, ask, card, make, quiet, sizePicker } from "./common.js";

/** @typedef {{ name: string, size: string, names: (string | null)[], scores: import("./common.js").Scores }} Room */

/**
 * A card that keeps itself up to date.
 * @param {"watch" | "play"} section rooms to watch, or only those where somebody waits for an opponent
 * @param {AbortSignal} signal
 */
export function roomList(section, signal) {
  const list = make("ul", { className: "list" });
  /** @param {Room} room */
  const item = ({ name, size, names, scores }) => {
    const players = names.some(Boolean)
      ? `${names.map((player) => player ?? "free seat").join(" v ")}, ${scores[1]}–${scores[2]}`
      : "empty";
    return make(
      "li",
      {},
      make("a", { href: address(section, { room: name }) }, name),
      quiet(`${size} · ${players}`),
    );
  };
  let shown = "";
  const refresh = async () => {
    /** @type {Room[]} */
    const all = await ask("rooms", {}, signal);
    const rooms = all.filter(
      ({ names }) => section === "watch" || (names[0] === null) !== (names[1] === null),
    );
    if (shown !== JSON.stringify(rooms)) {
      shown = JSON.stringify(rooms);
      list.replaceChildren(
        ...(rooms.length
          ? rooms.map(item)
          : [
              make(
                "li",
                {},
                quiet("Nobody is waiting. An agent or a person who is will show here."),
              ),
            ]),
      );
    }
    setTimeout(refresh, 2000);
  };
  void refresh();
  return card(section === "watch" ? "Rooms" : "Or join somebody", list);
}

/** @type {import("./common.js").Section} */
export function newGame(_parameters, signal) {
  const name = make("input", {
    value: localStorage.getItem("name") ?? "",
    placeholder: "Guest",
    maxLength: 40,
  });
  name.addEventListener("input", () => localStorage.setItem("name", name.value));
  const notes = ["beginner", "", "casual", "", "club player", "", "strong", "", "very strong"];
  const levels = notes.map(
    (note, index) =>
      new Option(
        `Engine level ${index + 1}${note && ` (${note})`}`,
        `engine:${index + 1}`,
        false,
        index === 3,
      ),
  );
  const opponent = make(
    "select",
    {},
    ...levels,
    new Option("Engine at full strength", "engine"),
    new Option("A friend, or an agent", "none"),
  );
  const size = sizePicker("7x6");
  const opener = make("select", {}, new Option("I do", "1"), new Option("My opponent", "2"));
  const form = make(
    "form",
    {},
    make("label", {}, "Your name", name),
    make("label", {}, "Opponent", opponent),
    make("label", {}, "Board", size),
    make("label", {}, "Who opens", opener),
    make("button", { className: "primary" }, "Start game"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const room = `game-${Math.random().toString(36).slice(2, 8)}`;
    location.hash = address("play", {
      room,
      opponent: opponent.value,
      size: size.value,
      opener: opener.value,
    });
  });
  return [card("New game", form), make("aside", {}, roomList("play", signal))];
}
