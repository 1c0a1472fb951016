/** Making the orders on file what the draft says, and marking the seat ready on them. */

/** @import * as T from "#api" */
/** @import { Change, Check } from "./checks.js" */
/** @import { Draft } from "./draft.js" */

import { ApiError, failedFor } from "../core/api.js";
import { ask, h } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { counted } from "../core/words.js";
import { isPetition, isRefused } from "../page/order-text.js";
import { accepted, asText, checkOrders, tally, textsOf, without } from "./checks.js";
import { askAboutConflict, changeList } from "./conflict.js";
import { subjectOf } from "./lines.js";

/** @typedef {Check & {revision?: string}} Filed A text that the server has, and the revision at which it does. */

const TRIES = 4;

/**
 * Does some work again if the faction's orders change under it, as they do whenever another of its seats submits.
 * @template Result
 * @param {() => Promise<Result>} work
 */
async function retryOnConflict(work) {
  for (let tried = 1; ; tried++) {
    try {
      return await work();
    } catch (error) {
      if (tried === TRIES || !failedFor(error, "WRONG_REVISION")) throw error;
    }
  }
}

/**
 * Sends a checked text in place of the orders of one revision. Gives it with the verdicts that count.
 * @param {Draft} draft
 * @param {Check} check
 * @param {string | undefined} revision
 * @param {boolean} withdraws Whether it takes orders back and gives none, which a submission cannot do.
 * @returns {Promise<Filed>}
 */
async function send(draft, check, revision, withdraws) {
  const [{ game, turn }, { text }, arrived] = [draft, check, new AbortController()];
  const stopListening = draft.on("arrived", () => arrived.abort());
  draft.isSending = true;
  draft.noteSending(text);
  try {
    /** @type {T.Received<"SubmitOrdersResponse"> | undefined} */
    const answer = await (withdraws
      ? game.change("TurnService/WithdrawOrders", { turn, revision }, arrived.signal)
      : game.change("TurnService/SubmitOrders", { turn, revision, file: { name: "orders", text } }, arrived.signal));
    if (!answer) return { ...check, revision: draft.revision };
    const orders = answer.orders ?? check.orders;
    const sent = { ...check, orders, revision: await withdrawTheRest(draft, accepted(orders), answer.revision) };
    draft.noteSent(text, accepted(orders));
    return sent;
  } catch (error) {
    if (failedFor(error, "WRONG_REVISION", "WRONG_TURN", "TURN_WAITING", "TOO_LARGE")) draft.noteSending(undefined);
    throw error;
  } finally {
    stopListening();
    draft.isSending = false;
    draft.refresh();
  }
}

/**
 * A game master's submission leaves the orders of each seat that it has none for, though their lines were deleted.
 * Gives the revision at which the server has just these orders.
 * @param {Draft} draft
 * @param {string[]} orders
 * @param {string | undefined} revision
 */
async function withdrawTheRest(draft, orders, revision) {
  const listing = await draft.list();
  const rest = listing && listing.revision === revision ? without(textsOf(listing.own), orders) : [];
  if (rest.length === 0) return revision;
  const units = rest.flatMap((order) => subjectOf(order) ?? []);
  return (await draft.game.change("TurnService/WithdrawOrders", { turn: draft.turn, revision, units })).revision;
}

/**
 * Gives the text as the server has it, or nothing if the player has thought better of it.
 * @param {Draft} draft
 * @returns {Promise<Filed | undefined>}
 */
async function file(draft) {
  await draft.catchUp();
  if (draft.conflict && !(await askAboutConflict(draft, draft.conflict))) return undefined;
  const { game, revision, isEdited, listing: { own = [] } = {} } = draft;
  let check = await checkOrders(game, draft.text);
  if (!isEdited && !draft.lacks(check)) return { ...check, revision };

  const hasPetition = check.orders?.some(isPetition);
  if (hasPetition && accepted(check.orders).length === 0 && accepted(own).length > 0) {
    // A petition replaces no orders, so those on file come back into the text.
    await draft.rewrite(asText(accepted(own)) + draft.text);
    check = await checkOrders(game, draft.text);
  }

  const misdirected = check.orders?.find(({ reason }) => reason === "WRONG_TURN" || reason === "WRONG_CAMPAIGN");
  if (misdirected) {
    throw new ApiError({ error: { message: `${misdirected.message} Mend that line.`, reason: "BAD_REQUEST" } });
  }
  const withdraws = !hasPetition && own.length > 0 && accepted(check.orders).length === 0;
  if (withdraws && (check.orders ?? check.passedOver) && accepted(own).length > 0) {
    const body = [
      h("p", {}, "No line of the draft is a good order."),
      changeList({ added: [], removed: accepted(own) }),
    ];
    if (!(await ask({ title: "Withdraw the orders on file?", body, yes: "Withdraw", isRisky: true }))) return undefined;
  }
  const sent = await send(draft, check, revision, withdraws);
  sent.orders?.filter(isPetition).forEach(({ line, message }) => notify(`Line ${line}: ${message}`));
  // What a game master replaces may be a player's.
  const isKept = tally(accepted(sent.orders));
  const replaced = game.seat?.faction ? [] : own.filter(({ text = "" }) => !isKept(text));
  if (replaced.length > 0)
    notify(`Replaced: ${replaced.map(({ seat, text }) => `${seat}'s “${text}”`).join(", ")}.`, "error");
  return sent;
}

/** @param {Draft} draft */
export const submit = (draft) => retryOnConflict(() => file(draft));

/**
 * Whether the player is ready though some lines will not be played, or the orders are not those that were on screen.
 * @param {Check} check
 * @param {Change[]} unseen
 * @param {() => void} showOrders
 */
async function isSure({ orders = [], passedOver = [] }, unseen, showOrders) {
  const refused = orders.filter(isRefused);
  const titles = [
    unseen.length > 0 && "Orders changed elsewhere",
    refused.length > 0 && `${counted(refused.length, "line")} refused`,
    passedOver.length > 0 && `${counted(passedOver.length, "line")} passed over`,
  ].filter(Boolean);
  if (titles.length === 0) return true;
  showOrders();
  const body = [
    ...unseen.map(changeList),
    ...refused.map(({ line, message }) => h("p", {}, `Line ${line}: ${message}`)),
    ...passedOver.map(({ line, text, why }) => h("p", {}, `Line ${line}: `, h("code", {}, text), ` ${why}`)),
  ];
  return ask({ title: titles.join(", "), body, yes: "Ready anyway", no: "Mend the orders", isRisky: true });
}

/**
 * @param {Draft} draft
 * @param {() => void} showOrders
 */
export async function markReady(draft, showOrders) {
  const { game, turn } = draft;
  /** @type {Change[]} */
  const unseen = [];
  const stopListening = draft.on("followed", (change) => unseen.push(change));
  await retryOnConflict(async () => {
    const check = await file(draft);
    if (!check || !(await isSure(check, unseen.splice(0), showOrders))) return;
    await game.change("TurnService/MarkReady", { turn, revision: check.revision });
  }).finally(stopListening);
}
