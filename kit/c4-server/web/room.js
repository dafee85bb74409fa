// A live room, for a viewer or for a player.

import { Board, COLOURS, disc } from "./board.js";
import { address, ask, button, card, make, quiet } from "./common.js";
import { roomList } from "./lobby.js";

/**
 * @typedef {import("./common.js").View & {
 *   type: "update", scores: import("./common.js").Scores, names: (string | null)[], p1_connected: boolean,
 *   p2_connected: boolean, game_over: string | null, is_playing: boolean, reason: string | null, games_played: number }} Update
 * @typedef {Update | { type: "setup", player_id: number } | { type: "error", message: string }} Message
 * @typedef {{ names: string[], size: string, moves: string, opener: number, winner: string | null, reason: string }} PastGame
 */

/**
 * Stays connected until `signal` is aborted or the server gives a reason. Returns a way to send.
 * @param {string} path
 * @param {object} hello
 * @param {AbortSignal} signal
 * @param {(message: Message) => void} receive
 * @param {(text: string) => void} report
 */
function connect(path, hello, signal, receive, report) {
  /** @type {WebSocket} */
  let socket;
  /** @param {object} message */
  const send = (message) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
  const open = () => {
    if (signal.aborted) return;
    socket = new WebSocket(location.origin.replace("http", "ws") + path);
    socket.addEventListener("open", () => send(hello));
    socket.addEventListener("message", (event) => receive(JSON.parse(event.data)), { signal });
    socket.addEventListener("close", ({ code, reason }) => {
      const isRefused = code === 1000 && reason !== "";
      report(isRefused ? `Not connected: ${reason}.` : "Connection lost. Reconnecting…");
      if (!isRefused) setTimeout(open, 1000);
    });
  };
  open();
  signal.addEventListener("abort", () => socket.close());
  return send;
}

/** @param {Update} update @param {number} player */
function playerCard(update, player) {
  const name = update.names[player - 1];
  const isToMove = update.is_playing && update.current_turn === player;
  const presence = [update.p1_connected, update.p2_connected][player - 1] ? "connected" : "away";
  return make(
    "div",
    { className: isToMove ? "player to-move" : "player" },
    disc(player),
    make(
      "div",
      {},
      make("b", {}, name ?? "Free seat"),
      quiet(`${COLOURS[player]}${name ? ` · ${presence}` : ""}`),
    ),
    make(
      "span",
      { className: "score" },
      String(player === 1 ? update.scores[1] : update.scores[2]),
    ),
  );
}

/** @param {Update} update @param {number} me the visitor's number, or 0 */
function describe(update, me) {
  if (update.game_over === "Draw!") return "A draw.";
  if (update.game_over) {
    const winner = update.game_over.includes("1") ? 1 : 2;
    return `${winner === me ? "You win" : `${update.names[winner - 1]} wins`}: ${update.reason}.`;
  }
  if (!update.is_playing) return me ? "Waiting for an opponent…" : "Waiting for players…";
  const last = update.last
    ? `${COLOURS[3 - update.current_turn]} played ${update.last[1] + 1}. `
    : "";
  return (
    last +
    (update.current_turn === me
      ? "Your move."
      : `${update.names[update.current_turn - 1]} to move.`)
  );
}

/** @param {PastGame} game */
function pastGame({ names, size, moves, opener, winner, reason }) {
  const link = make(
    "a",
    { href: address("analyse", { size, moves, opener: String(opener), ply: "0", replay: "1" }) },
    names.join(" v "),
  );
  return make("li", {}, link, quiet(winner === null ? "Draw" : `${winner} won: ${reason}`));
}

/** The same for this tab across reloads, so that its visitor keeps the seat. */
function secret() {
  const value =
    sessionStorage.getItem("secret") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem("secret", value);
  return value;
}

/** @param {URLSearchParams} parameters @param {AbortSignal} signal @param {boolean} isPlayer */
export function liveRoom(parameters, signal, isPlayer) {
  const room = parameters.get("room") ?? "default";
  const settings = new URLSearchParams([...parameters].filter(([key]) => key !== "room"));
  const path = `/room/${encodeURIComponent(room)}`;
  const players = make("div", { className: "players" });
  const status = make("p", { className: "status", role: "status" }, "Connecting…");
  const history = make("ul", { className: "list" });
  const analyse = make("a", { className: "button", target: "_blank" }, "Analyse");
  const board = new Board(signal, (column) => send({ action: "move", column }));
  const again = button("Play again", () => {
    send({ action: "again" });
    status.textContent = "Waiting for your opponent…";
  });
  Object.assign(again, { className: "primary", hidden: true });
  const invitation = card(
    "Invite an opponent",
    make(
      "p",
      {},
      "A person: ",
      make("code", {}, `${location.origin}/${address("play", { room })}`),
    ),
    make(
      "p",
      {},
      "An agent: ",
      make("code", {}, `c4 agent PLAYER --server ws://${location.host}${path}`),
    ),
  );
  let [me, gamesListed] = [0, -1];

  /** @param {Message} message */
  const receive = (message) => {
    if (message.type === "setup") me = message.player_id;
    if (message.type !== "update") return;
    players.replaceChildren(playerCard(message, 1), playerCard(message, 2));
    status.textContent = describe(message, me);
    board.show(message, message.is_playing && message.current_turn === me);
    const { size, moves, opener } = message;
    analyse.href = address("analyse", { size, moves, opener: String(opener) });
    again.hidden = !isPlayer || !message.game_over;
    invitation.hidden = message.names.every(Boolean);
    if (gamesListed !== message.games_played) {
      gamesListed = message.games_played;
      void ask("games", { room }, signal).then((games) =>
        history.replaceChildren(
          ...(games.length ? games.map(pastGame) : [make("li", {}, quiet("None yet."))]),
        ),
      );
    }
  };
  // Leaving for another section gives up the seat. A reload or a dropped connection does not.
  signal.addEventListener("abort", () => send({ action: "leave" }));
  const hello = isPlayer
    ? { client: "person", name: localStorage.getItem("name") || "Guest", secret: secret() }
    : { client: "frontend" };
  const send = connect(
    `${path}?${settings}`,
    hello,
    signal,
    receive,
    (text) => (status.textContent = text),
  );

  const buttons = make("div", { className: "buttons" }, again, analyse);
  if (isPlayer) buttons.append(make("a", { className: "button", href: "#play" }, "Leave"));
  const help = card(
    "How to play",
    make("p", {}, "Choose a column, or press its number. Four in a row wins."),
  );
  return [
    make("section", { ariaLabel: `Room ${room}` }, players, status, board.element, buttons),
    make(
      "aside",
      {},
      isPlayer ? help : roomList("watch", signal),
      invitation,
      card(`Past games in ${room}`, history),
    ),
  ];
}
