// A room as a player sees it. The state is the session's; this screen only shows it.

import { Board } from "../shared/board.js";
import { button, card, isolated, make, onKey, setText } from "../shared/dom.js";
import { lengthOf, seatAt } from "../shared/game.js";
import { DEFAULT_ROOM, address, analyseAddress, settingsIn } from "./address.js";
import { invitation } from "./invitation.js";
import { Pacer } from "./pacer.js";
import { PastGames } from "./past-games.js";
import { Scoreboard } from "./scoreboard.js";
import { onSessionChange, openSession } from "./session.js";
import {
  EMPTY_GAME,
  GUEST,
  StatusLine,
  field,
  form,
  layout,
  linkButton,
  nameInput,
  showText,
} from "./widgets.js";
import { linkText, roomText, rulesText } from "./wording.js";

/** @import { Session } from "./session.js" */
/** @import { Screen, TimedUpdate, Update } from "./types.js" */

/** A program's reply is held back this long, so that the two discs are seen one after the other. */
const REPLY_MS = 550;
/** But for no more than this share of a room's time for a move, since the clock is running. */
const REPLY_SHARE_OF_CLOCK = 0.1;

/** @type {Screen} */
export function playScreen(parameters, signal) {
  const room = parameters.get("room") || DEFAULT_ROOM;
  const session = openSession(room, settingsIn(parameters));

  const scoreboard = new Scoreboard(signal);
  const status = new StatusLine();
  const board = new Board((column) => session.move(column), { ignoresDoubleClicks: true });
  const again = button("Play again", () => session.askForRematch(), "primary");
  const analyse = linkButton("Analyse");
  const leave = button("Leave", () => {
    session.leave();
    location.hash = "#play";
  });
  const joining = joinCard(session);
  const invite = invitation(room, signal);
  const rules = make("p");
  const help = make(
    "p",
    { className: "quiet" },
    "Choose a column, or press its number. Four in a row wins.",
  );
  const pastGames = new PastGames(room, signal);
  /** @type {Pacer<TimedUpdate>} */
  const pacer = new Pacer(render);

  /** Passes the session's news through the pacer. */
  function follow() {
    const { update, seat } = session;
    if (update === null) return render();
    const moveMs = update.clock?.move_ms ?? Infinity;
    pacer.moveMs = Math.min(REPLY_MS, moveMs * REPLY_SHARE_OF_CLOCK);
    const isFarBehind = lengthOf(update) - pacer.ply > 2;
    if (update.id !== pacer.game?.id || isFarBehind) return pacer.jumpTo(update);
    pacer.push(update);
    const isOwnMoveNext = seatAt(update, pacer.ply) === seat;
    if (isOwnMoveNext) pacer.step();
  }

  function render() {
    const { game: update, ply } = pacer;
    const { seat, link } = session;
    const kind = pacer.isBehind ? "playing" : update?.status.kind;
    const hasFreeSeat = update?.players.includes(null) ?? false;
    again.hidden = seat === null || kind !== "over" || hasFreeSeat;
    analyse.hidden = kind !== "over" && kind !== "abandoned";
    leave.hidden = seat === null;
    invite.hidden = seat === null || !hasFreeSeat;
    // On a phone, a board with a game on it stays at the top.
    invite.classList.toggle("can-wait", ply > 0);
    joining.show(update);
    status.show(update ? roomText(update, ply, seat) : "", linkText(link));
    if (update === null) return board.show(EMPTY_GAME);

    const isOwnTurn = update.status.kind === "playing" && seatAt(update, ply) === seat;
    const canMove = isOwnTurn && link.state === "open" && !session.isMoving && !pacer.isBehind;
    board.show(update, { ply, playable: canMove ? update.valid_actions : [] });
    scoreboard.show(update, ply, seat);
    again.disabled = seat !== null && (update.players[seat - 1]?.wants_rematch ?? false);
    analyse.href = analyseAddress(update);
    setText(rules, `Board ${rulesText(update.size, update.clock?.move_ms ?? null)}`);
    if (!pacer.isBehind) pastGames.show(update.newest_past_game, seat !== null);
  }

  onSessionChange(follow, signal);
  onKey(signal, (event) => board.pressKey(event));
  signal.addEventListener("abort", () => pacer.pause());
  follow();
  const buttons = make("div", { className: "buttons" }, again, analyse, leave);
  return layout({
    urgent: [joining.element, invite],
    stage: [scoreboard.element, status.element, board.element, buttons],
    aside: [card(`Room ${isolated(room)}`, rules, help), pastGames.element],
  });
}

/** What a visitor with no seat is offered: a seat, their seat from another tab, or to watch.
 * @param {Session} session */
function joinCard(session) {
  const offer = make("p");
  const refusal = make("p", { className: "problem", role: "alert" });
  const name = nameInput();
  const submit = make("button", { className: "primary" }, "Join");
  const nameForm = form(
    () => session.sit(name.value.trim() || GUEST),
    field("Your name", name),
    submit,
  );
  nameForm.className = "field-row";
  const resume = button("Play here", () => session.resume(), "primary");
  const lostGame = linkButton("Analyse your game");
  const watch = linkButton("Watch", address("watch", { room: session.room }));
  const buttons = make("div", { className: "buttons" }, resume, lostGame, watch);
  const element = card("Join this room", offer, refusal, nameForm, buttons);

  /** @param {Update | null} update */
  function show(update) {
    element.hidden = update === null || session.seat !== null || session.joiningAs !== null;
    if (update === null) return;
    nameForm.hidden = !update.players.includes(null);
    resume.hidden = !session.isElsewhere;
    lostGame.hidden = session.lostGame === null;
    if (session.lostGame) lostGame.href = analyseAddress(session.lostGame);
    watch.classList.toggle("primary", nameForm.hidden && resume.hidden);
    setText(offer, offerText(session, update));
    showText(refusal, session.refusal && !nameForm.hidden ? `No seat: ${session.refusal}.` : "");
  }
  return { element, show };
}

/** @param {Session} session @param {Update} update */
function offerText({ isElsewhere, lostGame }, { players, size, clock }) {
  if (isElsewhere) return "You have a seat here in another tab.";
  if (lostGame) return "Your seat is gone: the server has restarted, or you were away too long.";
  const seated = players.filter((player) => player !== null);
  if (seated.length === 2) return "Both seats are taken, but you can watch.";
  if (seated.length === 0) return "Nobody is here yet. Take a seat, and invite an opponent.";
  return `Play against ${isolated(seated[0].name)} on ${rulesText(size, clock?.move_ms ?? null)}.`;
}
