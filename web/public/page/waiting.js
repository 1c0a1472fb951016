/** What the turn waits for, as far as the caller may know. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { ask, h } from "../core/dom.js";
import { counted, listed } from "../core/words.js";

/** Of more who are awaited, a sentence gives the number. */
const MOST_NAMED = 6;

/** @type {Partial<Record<T.State, string>>} */
const STATES = {
  CAMPAIGN_STATE_RESOLVING: "Being played",
  CAMPAIGN_STATE_WAITING: "Waiting for answers",
  CAMPAIGN_STATE_REVIEW: "Under review",
  CAMPAIGN_STATE_PAUSED: "Paused",
  CAMPAIGN_STATE_HELD: "Held for the game master",
};

/** Whether no more turns will be played. @param {Game} game */
export const isOver = ({ status }) => /ENDED|ARCHIVED/.test(status.state);

/** Whether the caller will give no more orders. @param {Game} game */
export const isFinished = (game) => isOver(game) || game.isOut;

/** @param {Game} game */
const takesOrders = ({ status }) => /OPEN|PAUSED|HELD/.test(status.state);

/** @param {Game} game */
const players = ({ status }) => status.seats?.filter(({ role }) => role === "ROLE_PLAYER") ?? [];

/**
 * A game master who acts as a faction speaks for all of its seats.
 * @param {Game} game
 */
export const ownSeats = (game) =>
  players(game).filter((seat) => (game.seat?.faction ? seat === game.seat : seat.faction === game.faction));

/** @param {Game} game */
export const isReady = (game) => ownSeats(game).length > 0 && ownSeats(game).every(({ ready }) => ready);

/**
 * The people who may play now, and have not finished. Nothing waits for a bot or an open seat.
 * @param {Game} game
 */
function awaited(game) {
  const { go } = game.status;
  const isDue = (/** @type {T.Seat} */ { faction, out, ready }) => !out && !ready && (!go || go === faction);
  return takesOrders(game) ? players(game).filter((seat) => seat.occupant === "OCCUPANT_PERSON" && isDue(seat)) : [];
}

/**
 * @param {Game} game
 * @param {T.Seat} seat
 */
const seatName = (game, { id, faction = "" }) => game.factionName(faction) + (id === faction ? "" : ` (${id})`);

/**
 * A player's part in a turn that takes orders, in a word or two.
 * @param {Game} game
 * @param {T.Seat} seat
 */
export function seatState({ status }, { faction, occupant, out, ready }) {
  if (out) return "out";
  if (occupant === "OCCUPANT_NOBODY") return "open seat";
  if (status.mode === "MODE_IN_SEQUENCE")
    return ready ? "has played" : status.go === faction ? "playing now" : "yet to play";
  return occupant === "OCCUPANT_BOT" ? "bot" : ready ? "ready" : "not ready";
}

/** The questions that the caller's faction must answer. @param {Game} game */
export const ownQuestions = (game) => game.questions.filter(({ faction }) => faction && faction === game.faction);

/**
 * A player is not told who else has been asked, or of battles between others.
 * @param {Game} game
 */
function answersAwaited(game) {
  const asked = new Set(game.questions.flatMap(({ faction }) => faction || []));
  const answers = [...asked].map((id) =>
    id === game.faction && game.isPlayer ? "your answer" : `the answer of ${game.factionName(id)}`,
  );
  const battles = game.questions.flatMap(({ sheet, putOff }) =>
    sheet && !putOff ? `the table battle at ${game.placeName(sheet.at)}` : [],
  );
  return listed([...answers, ...battles], MOST_NAMED) || "another faction's answer, or a battle on the table";
}

/** @param {Game} game */
function ordersAwaited(game) {
  const { go, state, deadline } = game.status;
  const [seats, own] = [awaited(game), ownSeats(game)];
  const others = seats.filter((seat) => !own.includes(seat)).map((seat) => seatName(game, seat));
  const people = listed([...(others.length < seats.length ? ["you"] : []), ...others], MOST_NAMED);
  if (state !== "CAMPAIGN_STATE_OPEN")
    return `Only the game master can end the turn.${people && ` ${go ? "To play" : "Not ready"}: ${people}.`}`;
  if (people) return `Waiting for ${people}.`;
  const hasPeople = players(game).some(({ occupant, out }) => occupant === "OCCUPANT_PERSON" && !out);
  return `${hasPeople ? "Everyone is ready. " : ""}Waiting for the ${deadline && hasPeople ? "deadline" : "game master to end the turn"}.`;
}

/** @param {Game} game */
function awaitedInWords(game) {
  if (game.status.state === "CAMPAIGN_STATE_WAITING") return `The turn waits for ${answersAwaited(game)}.`;
  if (game.status.state === "CAMPAIGN_STATE_REVIEW") return "The turn waits for the game master to publish it.";
  return takesOrders(game) ? ordersAwaited(game) : "";
}

/** Whether the turn waits for the caller. @param {Game} game */
function isAwaited(game) {
  const own = ownSeats(game);
  return game.isPlayer && (ownQuestions(game).length > 0 || awaited(game).some((seat) => own.includes(seat)));
}

/**
 * The campaign's state in a few words, a sentence on what it waits for, and whether that is the caller.
 * @param {Game} game
 * @returns {{state: string, waits?: string, isYours?: boolean}}
 */
export function standing(game) {
  const { ending, go, state } = game.status;
  if (!game.online) return { state: "Offline: trying to reconnect" };
  if (ending) {
    const winners = listed(ending.winners?.map((id) => game.factionName(id)) ?? ["nobody"]);
    return { state: `${state === "CAMPAIGN_STATE_ARCHIVED" ? "Ended and archived" : "Ended"}: won by ${winners}` };
  }
  if (isOver(game)) return { state: "Archived" };
  const [waits, isYours] = [awaitedInWords(game), isAwaited(game)];
  if (game.isOut) return { state: "Defeated", waits };
  if (!go || STATES[state]) return { state: STATES[state] ?? "Open", waits, isYours };
  // The name of a go says who is awaited, unless the faction has several seats.
  const isShared = players(game).filter(({ faction }) => faction === go).length > 1;
  return { state: isYours ? "Your go" : `The go of ${game.factionName(go)}`, waits: isShared ? waits : "", isYours };
}

/** When and how the waiting ends. @param {Game} game */
function prospects(game) {
  const { deadline, go, settings, state } = game.status;
  const when = deadline && new Date(deadline).toLocaleString("en-GB", { dateStyle: "full", timeStyle: "short" });
  if (state === "CAMPAIGN_STATE_WAITING")
    return [when && `A question with no answer gets its default on ${when}, your time.`];
  if (!takesOrders(game)) return [];
  if (state !== "CAMPAIGN_STATE_OPEN") return ["Orders are still taken, and no deadline runs."];
  const missed = game.seat?.missed;
  return [
    when ? `The deadline of this ${go ? "go" : "turn"} is ${when}, your time.` : "There is no deadline.",
    settings?.schedule && `The schedule is: ${settings.schedule}.`,
    go && "Factions play one after another, and the turn ends after the last.",
    !go && settings?.resolveWhenReady && "The turn ends as soon as everyone is ready.",
    missed && `You have missed ${counted(missed, "deadline")} in a row.`,
  ];
}

/**
 * All of it in a dialog: the deadline, and how far each player is.
 * @param {Game} game
 */
export function explainWaiting(game) {
  const { state, waits } = standing(game);
  const entries = players(game).map((seat) =>
    h("li", { class: "row spread" }, seatName(game, seat), " ", h("span", { class: "chip" }, seatState(game, seat))),
  );
  const body = [
    ...[waits, ...prospects(game)].map((sentence) => (sentence ? h("p", {}, sentence) : undefined)),
    takesOrders(game) && h("ul", { class: "list", "aria-label": "Players" }, entries),
  ];
  return ask({ title: state, body, yes: "Close", no: false });
}
