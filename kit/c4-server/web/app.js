// Shows the section that the address names.

import { analyse } from "./analyse.js";
import { newGame } from "./lobby.js";
import { liveRoom } from "./room.js";

/** @type {Map<string, import("./common.js").Section>} */
const SECTIONS = new Map([
  ["#watch", (parameters, signal) => liveRoom(parameters, signal, false)],
  [
    "#play",
    (parameters, signal) =>
      parameters.has("room") ? liveRoom(parameters, signal, true) : newGame(parameters, signal),
  ],
  ["#analyse", analyse],
]);

let visit = new AbortController();

function route() {
  visit.abort();
  visit = new AbortController();
  const [wanted, query] = location.hash.split("?");
  const name = SECTIONS.has(wanted) ? wanted : "#watch";
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.getAttribute("href") === name ? "page" : null;
  document
    .querySelector("main")
    ?.replaceChildren(...(SECTIONS.get(name)?.(new URLSearchParams(query), visit.signal) ?? []));
}

addEventListener("hashchange", route);
route();
