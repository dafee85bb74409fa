// Small parts that several screens use.

import { make, setText } from "../shared/dom.js";

/** @import { GameView } from "../shared/game.js" */

const SIDES = [4, 5, 6, 7, 8, 9, 10];
export const SIZES = SIDES.flatMap((columns) => SIDES.map((rows) => `${columns}x${rows}`));
export const USUAL_SIZE = "7x6";

/** What a board shows until the server has answered. @type {GameView} */
export const EMPTY_GAME = { size: USUAL_SIZE, moves: "-", opener: 1, winning: [] };

/** @param {string[][]} options each one's value and label @param {string} chosen */
export const picker = (options, chosen) =>
  make(
    "select",
    {},
    ...options.map(([value, label]) => new Option(label, value, false, value === chosen)),
  );

/** @param {string} chosen */
export const sizePicker = (chosen) =>
  picker(
    SIZES.map((size) => [size, size]),
    chosen,
  );

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  control.ariaLabel = label;
  return make("label", { className: "field" }, label, control);
}

/** The name of a visitor who gives none. */
export const GUEST = "Guest";

/** A field for the visitor's name, which the browser remembers. */
export function nameInput() {
  const value = localStorage.getItem("name") ?? "";
  const input = make("input", { value, placeholder: GUEST, maxLength: 40 });
  input.addEventListener("input", () => localStorage.setItem("name", input.value));
  return input;
}

/** @param {() => void} onSubmit @param {Node[]} children */
export function form(onSubmit, ...children) {
  const element = make("form", {}, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  return element;
}

/** A link that looks like a button. @param {string} label @param {string} href */
export const linkButton = (label, href = "") => make("a", { className: "button", href }, label);

/** The sentence above a board. */
export class StatusLine {
  element = make("p", { className: "status", role: "status" });

  /** @param {string} text @param {string} problem is shown in its place, unless it is "" */
  show(text, problem) {
    setText(this.element, problem || text);
    this.element.classList.toggle("problem", problem !== "");
  }
}

/** Sets an element's text, and hides the element while that is "".
 * @param {HTMLElement} element @param {string} text */
export function showText(element, text) {
  setText(element, text);
  element.hidden = text === "";
}

/** A row of a list, all of which is one link: a title, and a quieter line below. */
export function linkRow() {
  const title = make("b");
  const detail = make("span", { className: "quiet" });
  const link = make("a", {}, title, detail);
  return { element: make("li", {}, link), link, title, detail };
}

/**
 * The layout of a screen. On a phone the three parts are stacked in this order; on a wider screen
 * the board's part is on the left, and the others on its right.
 * @param {{ urgent?: Node[], stage: Node[], aside: Node[] }} parts
 */
export const layout = ({ urgent = [], stage, aside }) =>
  make(
    "div",
    { className: "screen" },
    make("div", { className: "urgent" }, ...urgent),
    make("div", { className: "stage" }, ...stage),
    make("aside", {}, ...aside),
  );
