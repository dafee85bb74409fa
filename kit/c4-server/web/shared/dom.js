// Making elements, and updating them in place. An element that is replaced loses the pointer, the
// focus and any selected text, so a screen is built once and then only changed.

/**
 * An element. Strings among its children are always text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<NoInfer<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** An SVG element.
 * @param {string} tag @param {Record<string, string | number>} attributes @param {Node[]} children */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {string} title @param {(Node | string)[]} children */
export const card = (title, ...children) =>
  make("section", { className: "card", ariaLabel: title }, make("h2", {}, title), ...children);

/** @param {(Node | string)[]} children */
export const quiet = (...children) => make("span", { className: "quiet" }, ...children);

/** @param {string} label @param {() => void} onclick @param {string} className */
export const button = (label, onclick, className = "") =>
  make("button", { type: "button", className, onclick }, label);

/**
 * A user's text for use inside a sentence. If it is written from right to left, it does not take
 * the numbers and words around it along.
 * @param {string} text
 */
export const isolated = (text) => `\u2068${text}\u2069`;

/** Sets the text only if it differs, so that a screen reader says it once.
 * @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @template Item
 * @typedef {{ element: Element, update: (item: Item) => void }} Row
 */

/**
 * Keeps one row for each item as the children of `parent`. An item keeps its row between calls.
 * @template Item
 */
export class KeyedList {
  /** @type {Map<string | number, Row<Item>>} */
  #rows = new Map();
  #parent;
  #keyOf;
  #newRow;

  /**
   * @param {Element} parent
   * @param {(item: Item) => string | number} keyOf
   * @param {() => Row<Item>} newRow
   */
  constructor(parent, keyOf, newRow) {
    this.#parent = parent;
    this.#keyOf = keyOf;
    this.#newRow = newRow;
  }

  /** @param {Item[]} items */
  show(items) {
    const keys = new Set(items.map(this.#keyOf));
    for (const [key, row] of this.#rows) {
      if (keys.has(key)) continue;
      row.element.remove();
      this.#rows.delete(key);
    }
    let next = this.#parent.firstElementChild;
    for (const item of items) {
      const key = this.#keyOf(item);
      const row = this.#rows.get(key) ?? this.#newRow();
      this.#rows.set(key, row);
      row.update(item);
      if (row.element === next) next = next.nextElementSibling;
      else this.#parent.insertBefore(row.element, next);
    }
  }
}

/**
 * Calls `press` for each key that is not typed into a field, until `signal` is aborted.
 * @param {AbortSignal} signal
 * @param {(event: KeyboardEvent) => void} press
 */
export function onKey(signal, press) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const isTyping =
      event.target instanceof Element && event.target.matches("input, select, textarea");
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (!isTyping && !isShortcut) press(event);
  };
  document.addEventListener("keydown", listener, { signal });
}
