// What every section uses: elements, addresses, and questions to the server.

/**
 * A position as the server describes it. The page holds no rules.
 * @typedef {object} View
 * @property {number[][]} board rows from the top, of 0, 1 and 2
 * @property {number[]} valid_actions
 * @property {number} current_turn
 * @property {string} size
 * @property {string} moves
 * @property {number} opener the player who moved first
 * @property {number[][]} winning cells as [row, column]
 * @property {number[] | null} last
 */

/** @typedef {{ "1": number, "2": number }} Scores */

/**
 * A section of the page. `signal` is aborted when the visitor leaves it.
 * @typedef {(parameters: URLSearchParams, signal: AbortSignal) => Node[]} Section
 */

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

/** @param {string} title @param {Node[]} children */
export const card = (title, ...children) =>
  make("section", { className: "card" }, make("h2", {}, title), ...children);

/** @param {string} text */
export const quiet = (text) => make("span", { className: "quiet" }, text);

/** @param {string} label @param {() => void} onclick */
export const button = (label, onclick) => make("button", { type: "button", onclick }, label);

/** @param {string} section @param {Record<string, string>} parameters */
export const address = (section, parameters) => `#${section}?${new URLSearchParams(parameters)}`;

/** @param {string} chosen */
export function sizePicker(chosen) {
  const sides = [4, 5, 6, 7, 8, 9, 10];
  const sizes = sides.flatMap((columns) => sides.map((rows) => `${columns}x${rows}`));
  return make("select", {}, ...sizes.map((size) => new Option(size, size, false, size === chosen)));
}

/**
 * Asks the server, and asks again while it is busy or away. Never settles once `signal` is aborted.
 * @param {string} question
 * @param {Record<string, string>} parameters
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function ask(question, parameters, signal) {
  while (!signal.aborted) {
    const response = await fetch(`/api/${question}?${new URLSearchParams(parameters)}`, {
      signal,
    }).catch(() => null);
    const text = await response?.text().catch(() => null);
    if (text && response?.ok && !signal.aborted) return JSON.parse(text);
    if (text && response?.status === 400) throw new Error(text);
    await new Promise((resume) => setTimeout(resume, 1000));
  }
  return new Promise(() => {});
}

/**
 * Calls `press` for each key that is not typed into a field.
 * @param {AbortSignal} signal
 * @param {(key: string) => void} press
 */
export function onKey(signal, press) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const isTyping =
      event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (!isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) press(event.key);
  };
  document.addEventListener("keydown", listener, { signal });
}
