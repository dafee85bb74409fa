// Small pieces that several screens use.

import { KeyedList, make, setText } from "../shared/dom.js";
import { playerAddress } from "./state.js";

/** How long a list keeps its order after the pointer has moved over it. */
const AIMING_MS = 1200;

/** @param {string} className @param {(Node | string)[]} children */
export const div = (className, ...children) => make("div", { className }, ...children);

/** @param {string} className @param {(Node | string)[]} children */
export const span = (className, ...children) => make("span", { className }, ...children);

/** A player's name, which may be written from right to left. */
export const nameElement = () => make("bdi", { className: "name" });

/** @param {HTMLAnchorElement} link @param {HTMLElement} label @param {string} name */
export function linkToPlayer(link, label, name) {
  link.href = playerAddress(name);
  link.title = name;
  setText(label, name);
}

/** The page has no tracebacks, since those quote a student's source. */
export const checkHint = () =>
  make("p", { className: "quiet" }, make("code", {}, "c4 check"), " tells a bot’s author why.");

/** A list of lines of text. @param {string} className */
export function textList(className) {
  const element = make("ul", { className });
  const newRow = () => {
    const item = make("li");
    return { element: item, update: (/** @type {string} */ text) => setText(item, text) };
  };
  const rows = new KeyedList(element, (text) => text, newRow);
  return { element, show: (/** @type {string[]} */ lines) => rows.show(lines) };
}

/**
 * Returns a function that runs a redraw, but not while somebody is aiming at `list`. A row that
 * moved at that moment would hand the click to another player.
 * @param {HTMLElement} list
 */
export function unlessAimedAt(list) {
  let aimedAt = -Infinity;
  let timer = 0;
  const aim = () => (aimedAt = performance.now());
  list.addEventListener("pointermove", aim);
  list.addEventListener("pointerdown", aim);
  /** @param {() => void} redraw @param {boolean} isUrgent the visitor has asked for the change */
  return function run(redraw, isUrgent = false) {
    clearTimeout(timer);
    const wait = aimedAt + AIMING_MS - performance.now();
    if (isUrgent || wait <= 0) redraw();
    else timer = setTimeout(() => run(redraw), wait);
  };
}

/** Returns a function that says whether its arguments differ from those of its last call. */
export function changeDetector() {
  /** @type {unknown[] | null} */
  let last = null;
  return (/** @type {unknown[]} */ ...values) => {
    const isSame = last?.every((value, index) => value === values[index]);
    last = values;
    return !isSame;
  };
}
