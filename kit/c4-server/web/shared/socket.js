// A WebSocket that connects again when it is cut, and notices when it dies in silence.

/** The server sends something at least every 2 s, so this much silence means a dead connection. */
const SILENCE_MS = 7000;
const RETRY_MS = 1000;

/**
 * @typedef {{ state: "connecting" | "open" | "lost" }
 *   | { state: "closed", reason: string }} Link
 * "lost" is tried again. "closed" is final: the server has said why it ended the connection.
 */

/**
 * Stays connected until `signal` is aborted, and returns a function that sends a message.
 * @template Message
 * @param {object} options
 * @param {string} options.path relative to the page, so that it works under a proxy's path prefix
 * @param {() => object} options.hello the first message of each connection
 * @param {(message: Message) => void} options.onMessage
 * @param {(link: Link) => void} options.onLink
 * @param {AbortSignal} options.signal
 * @returns {(message: object) => void}
 */
export function connect({ path, hello, onMessage, onLink, signal }) {
  const url = new URL(path, location.href);
  url.protocol = location.protocol === "https:" ? "wss:" : "ws:";
  /** @type {WebSocket} */
  let socket;
  /** Ends the listeners of `socket`. */
  let listening = new AbortController();
  let timer = 0;

  /** @param {object} message */
  function send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  function hangUp() {
    clearTimeout(timer);
    listening.abort();
    socket.close();
  }

  function retry() {
    hangUp();
    timer = setTimeout(open, RETRY_MS);
    onLink({ state: "lost" });
  }

  function expectMessage() {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE_MS);
  }

  function open() {
    socket = new WebSocket(url);
    listening = new AbortController();
    const options = { signal: listening.signal };
    let isOpen = false;
    /** @param {MessageEvent<string>} event */
    const receive = (event) => {
      expectMessage();
      if (!isOpen) onLink({ state: "open" });
      isOpen = true;
      const message = JSON.parse(event.data);
      if (message.type !== "heartbeat") onMessage(message);
    };
    /** @param {CloseEvent} event */
    const closed = ({ code, reason }) => {
      const isOnPurpose = reason !== "" && code === 1000;
      if (!isOnPurpose) return retry();
      hangUp();
      onLink({ state: "closed", reason });
    };
    socket.addEventListener("open", () => send(hello()), options);
    socket.addEventListener("message", receive, options);
    socket.addEventListener("close", closed, options);
    expectMessage();
  }

  open();
  signal.addEventListener("abort", hangUp);
  return send;
}
