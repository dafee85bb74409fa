// What the page knows about a tournament. The server sends it in parts, each when it changes; a
// report has all the parts inside it. Players go by their index in `setup.names`.

/** @import { GameView } from "../shared/game.js" */
/** @import { Link } from "../shared/socket.js" */

/**
 * @typedef {object} Setup
 * @property {string} title
 * @property {string[]} names
 * @property {string[]} not_loaded
 * @property {string[]} notices
 * @property {Invitation | null} invitation
 *
 * @typedef {object} Invitation
 * @property {{ page: string, agents: string, is_local: boolean }} addresses
 * @property {{ modules: number, path: string } | null} qr_code
 *
 * @typedef {object} Status
 * @property {"lobby" | "loading" | "running" | "finished" | "report"} phase
 * @property {boolean} takes_entries
 * @property {"off" | "armed" | "holding" | "too_late"} hold
 * @property {boolean} is_paused
 * @property {"slow" | "normal" | "fast"} pace
 *
 * @typedef {object} Agent
 * @property {string} name
 * @property {boolean} is_connected
 *
 * @typedef {{ wins: number, draws: number, losses: number }} Tally
 *
 * @typedef {object} RowFields
 * @property {number} player
 * @property {string} name
 * @property {number} rank
 * @property {number} elo
 * @property {number} margin
 * @property {number} forfeits
 * @property {number} msPerMove
 * @property {[percent: number, margin: number] | null} accuracy
 * @typedef {RowFields & Tally} Row
 *
 * @typedef {[number, number, number, number, number, number, number, number, number,
 *   Row["accuracy"]]} PackedRow
 * @typedef {{ games: number, planned: number | null, rows: PackedRow[] }} Standings
 *
 * @typedef {{ player: number, seed: number, points: number }} Slot
 * @typedef {object} Match
 * @property {(Slot | null)[]} slots
 * @property {number} games
 * @property {number | null} winner
 * @property {"bye" | "points" | "extra_games" | "faster_wins" | "seed" | null} decided_by
 * @typedef {{ rounds: { name: string, matches: Match[] }[], champion: number | null }} Bracket
 * @typedef {{ round: number, index: number }} MatchId
 *
 * @typedef {0 | 1} Side 0 moved first, and has the red discs.
 * @typedef {"four" | "full" | "illegal" | "timeout" | "crash"} Reason
 * @typedef {{ winner: Side | null, reason: Reason }} Ending
 * @typedef {GameView & { id: number, players: number[], opening: number, ending: Ending }} Game
 *
 * @typedef {"first" | "second" | "draw" | null} PerfectResult Who wins with perfect play, if proven.
 * @typedef {object} Mistake
 * @property {number} ply the moves before it
 * @property {Side} side
 * @property {number} column
 * @property {number | null} better
 * @property {boolean} was_winning whether it gave up a win; otherwise, a draw
 *
 * @typedef {object} FeaturedFields
 * @property {"game"} kind
 * @property {number} id
 * @property {number[]} players
 * @property {number} opening
 * @property {MatchId | null} bracket_match
 * @property {PerfectResult[]} perfect_results before the first move, and after each
 * @property {Mistake | null} mistake the latest
 * @property {Ending | null} ending
 * @typedef {GameView & FeaturedFields} FeaturedGame The moves that the room has seen, and no more.
 * @typedef {FeaturedGame | { kind: "nothing" | "podium", id: number }} Featured
 *
 * @typedef {object} Parts
 * @property {Setup} setup
 * @property {Status} status
 * @property {Agent[]} agents
 * @property {Standings} standings
 * @property {Bracket | null} bracket
 * @property {Featured} featured
 *
 * @typedef {object} PlayerDetails
 * @property {[opponent: number, wins: number, draws: number, losses: number][]} opponents
 * @property {{ count: number, game: Game }[]} forfeits for each reason, with the first
 * @property {string[]} mistakes
 * @typedef {{ players: Record<number, PlayerDetails>, games: Game[] }} Details
 *
 * @typedef {object} Local What only this browser knows.
 * @property {Row[]} rows the standings, unpacked
 * @property {Link} link
 * @property {URLSearchParams} parameters of the screen's address
 * @property {string} search
 * @property {string | null} followed the name of the visitor's own bot
 * @property {boolean} isPresenter
 * @typedef {Parts & Local} State
 *
 * @typedef {{ element: HTMLElement, show: (state: State) => void }} View
 *
 * @typedef {object} Actions
 * @property {(command: { action: string } & Record<string, unknown>) => Promise<boolean>} command
 * @property {(name: string | null) => void} follow
 * @property {(player: number, signal: AbortSignal) => Promise<Details>} details
 */

/** Rows come as arrays, because every phone in the room gets all of them every second.
 * @param {Standings} standings @param {string[]} names @returns {Row[]} */
export function unpackRows(standings, names) {
  return standings.rows.map((packed) => {
    const [player, rank, elo, margin, wins, draws, losses, forfeits, msPerMove, accuracy] = packed;
    const tally = { wins, draws, losses };
    return {
      player,
      name: names[player],
      rank,
      elo,
      margin,
      ...tally,
      forfeits,
      msPerMove,
      accuracy,
    };
  });
}

/** @param {State} state */
export const hasStarted = ({ status }) => status.phase !== "lobby" && status.phase !== "loading";

/** @param {State} state */
export const isOver = ({ status }) => status.phase === "finished" || status.phase === "report";

/** @param {Tally} tally */
export const gamesOf = ({ wins, draws, losses }) => wins + draws + losses;

/** @param {Tally} tally */
export const pointsOf = ({ wins, draws }) => wins + draws / 2;

/** @param {string} name @param {Record<string, string>} more */
export const playerAddress = (name, more = {}) =>
  `#player?${new URLSearchParams({ name, ...more })}`;

/** @param {string} text */
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{Mark}\s_-]/gu, "")
    .toLowerCase();

/** Whether `name` contains `search`, whatever the case, accents, spaces and hyphens.
 * @param {string} name @param {string} search */
export const isFound = (name, search) => folded(name).includes(folded(search));
