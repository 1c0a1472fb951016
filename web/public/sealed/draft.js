/**
 * One turn's order text, and how it stands to the orders that the server has. Those are the truth: a text that has
 * not been edited follows them, and one that has is in conflict with them until the player chooses.
 */

/** @import { Game } from "../core/game.js" */
/** @import * as T from "../core/types.js" */
/** @import { Check } from "./checks.js" */
/** @import { Kept } from "./shelf.js" */

import { isPassing } from "../core/api.js";
import { unasked } from "../core/guard.js";
import { latest } from "../core/latest.js";
import { explain } from "../core/notices.js";
import { Signals } from "../core/signals.js";
import { accepted, areSame, asOrders, asText, isRefused, rehearse, textsOf, without } from "./checks.js";
import { withChange } from "./lines.js";
import { fetchDraft, isEdited, keepDraft } from "./shelf.js";

/** Milliseconds without a keystroke before the text is checked, and before a failed call is made again. */
const [LULL, RETRY] = [250, 3000];

/** @typedef {{added: string[], removed: string[]}} Change */
/** @typedef {Change & {filed: string, revision: string}} Conflict */
/**
 * @typedef {object} Listing
 * @property {string} revision
 * @property {T.Verdict[]} own Those that this text replaces: the seat's, or for a game master the whole faction's.
 * @property {T.Verdict[]} others Those of the faction's other seats.
 */
/**
 * @typedef {object} Events
 * @property {void} change
 * @property {Change} followed The text has followed a change that was made elsewhere.
 * @property {void} arrived The server is seen to have the text that was being sent.
 */

/**
 * @param {string} before
 * @param {string} after
 * @returns {Change}
 */
function changeBetween(before, after) {
  const [was, is] = [asOrders(before), asOrders(after)];
  return { added: without(is, was), removed: without(was, is) };
}

/** @extends {Signals<Events>} */
export class Draft extends Signals {
  /** @type {Check | undefined} The latest, which may be of an earlier text. */
  check;
  /** @type {Listing | undefined} */
  listing;
  /** @type {Conflict | undefined} What has changed on file while the text was being edited. */
  conflict;
  /** @type {string | undefined} Of the orders on file that the text takes account of. A submission names it. */
  revision;
  /** Why the text could not be checked, or the orders on file read. */
  trouble = "";
  isKept = true;
  isSending = false;
  /** Reads the orders on file, which another device or the game master may have changed. */
  catchUp = latest(() => this.#catchUp());

  #kept;
  #closed;
  #checks = 0;
  /** @type {number | undefined} */
  #timer;
  /** @type {Promise<unknown>} */
  #queue;

  /**
   * @param {Game} game
   * @param {AbortSignal} closed
   */
  constructor(game, closed) {
    super();
    this.game = game;
    this.turn = game.turn;
    this.#closed = closed;
    this.#kept = fetchDraft(game, this.turn);
    this.#queue = this.refresh();
  }

  get text() {
    return this.#kept.text;
  }

  /** The orders on file that the text takes account of. */
  get filed() {
    return this.#kept.filed;
  }

  /** Orders that were accepted, and that an edit or a re-run has made impossible. */
  get fallen() {
    return this.listing?.own.filter(isRefused) ?? [];
  }

  get isEdited() {
    return isEdited(this.#kept);
  }

  /** Whether the text has gone out, with no word yet of whether it has arrived. */
  get isInDoubt() {
    return this.isEdited && this.#kept.sending === this.text;
  }

  get isChecked() {
    return this.check?.text === this.text;
  }

  get isSent() {
    return !this.isEdited && !this.conflict && !(this.check && this.isChecked && this.lacks(this.check));
  }

  /** Whether a text has orders that are not in force, as when a line that was refused has become good. @param {Check} check */
  lacks({ orders }) {
    return without(accepted(orders), without(asOrders(this.filed), textsOf(this.fallen))).length > 0;
  }

  /** @param {string} text */
  write(text) {
    this.#keep({ text });
    this.#later(() => this.#recheck(), LULL);
  }

  /** Goes back to what the server has. */
  revert() {
    if (this.conflict) this.resolve(this.conflict, this.conflict.filed);
    else this.write(this.#kept.sent);
  }

  /**
   * Ends a conflict that the player has seen.
   * @param {Conflict} conflict
   * @param {string} text
   */
  resolve({ filed, revision }, text) {
    [this.conflict, this.revision] = [undefined, revision];
    this.#keep({ sent: filed, filed, text });
    this.refresh();
  }

  /** Notes that a text is going out, or with none that it has been turned away. @param {string | undefined} text */
  noteSending(text) {
    this.#keep({ sending: text });
  }

  /**
   * @param {string} text
   * @param {string[]} orders What the server has made of it.
   */
  noteSent(text, orders) {
    this.#keep({ sent: text, filed: asText(orders), sending: undefined });
  }

  /** Takes over what another tab of this browser has written. */
  reload() {
    const before = this.#kept;
    if (JSON.stringify(this.#pull()) === JSON.stringify(before)) return;
    this.#show();
    if (this.filed === before.filed) this.#later(() => this.#recheck(), LULL);
    else this.refresh();
  }

  /** Asks what the server has, and what it makes of the text. */
  async refresh() {
    await this.catchUp().then(
      () => this.#recheck(),
      (error) => this.#fail(error),
    );
  }

  /**
   * Orders from the map and submissions wait for one another.
   * @template Result
   * @param {() => Promise<Result>} work
   */
  inTurn(work) {
    const done = this.#queue.then(work);
    this.#queue = Promise.allSettled([done]);
    return done;
  }

  /** @returns {Promise<Listing | undefined>} None once the turn is over. */
  async list() {
    /** @type {{turn: number, orders?: T.Verdict[], revision?: string}} */
    const { turn, orders = [], revision = "0" } = await this.game.api.call("TurnService/ListOrders");
    const seat = this.game.seat?.faction && this.game.seat.id;
    const { own = [], others = [] } = Object.groupBy(orders, (order) =>
      seat && order.seat !== seat ? "others" : "own",
    );
    return turn === this.turn ? { revision, own, others } : undefined;
  }

  async #recheck() {
    const ticket = ++this.#checks;
    try {
      const check = await rehearse(this.game, this.text);
      if (ticket !== this.#checks) return;
      [this.check, this.trouble] = [check, ""];
      this.#show();
    } catch (error) {
      if (ticket === this.#checks) this.#fail(error);
    }
  }

  /** @returns {Promise<void>} */
  async #catchUp() {
    const before = this.#pull();
    const listing = await this.list();
    if (!listing) return;
    const filed = asText(textsOf(listing.own));
    const update = areSame(asOrders(filed), asOrders(before.filed)) ? {} : await this.#reconcile(before, listing.own);
    // Meanwhile a submission may have been answered, or more typed, here or in another tab.
    const now = this.#pull();
    if (now.filed !== before.filed || now.sending !== before.sending) return this.#catchUp();
    if (update?.text !== undefined && now.text !== before.text) return this.#catchUp();

    const [change, { revision }] = [changeBetween(before.filed, filed), listing];
    const isFirst = !this.listing && !before.text;
    this.listing = listing;
    this.conflict = update ? undefined : { ...change, filed, revision };
    if (update) this.revision = revision;
    if (update?.filed === undefined) return this.#show();
    unasked(() => this.#keep(update));
    if (update.sent === before.sending) this.emit("arrived", undefined);
    else if (update.text !== undefined && !isFirst) this.emit("followed", change);
  }

  /**
   * What becomes of a draft now that the server has other orders. Nothing, if only the player can say.
   * @param {Kept} kept
   * @param {T.Verdict[]} own
   * @returns {Promise<Partial<Kept> | undefined>}
   */
  async #reconcile(kept, own) {
    const filed = asText(textsOf(own));
    const agrees = (/** @type {Check} */ { orders }) => areSame(accepted(orders), accepted(own));
    if (kept.sending !== undefined && agrees(await rehearse(this.game, kept.sending))) {
      return { sent: kept.sending, filed, sending: undefined };
    }
    const check = await rehearse(this.game, kept.text);
    if (isEdited(kept)) return agrees(check) ? { sent: kept.text, filed, sending: undefined } : undefined;
    const merged = withChange(check, changeBetween(kept.filed, filed));
    const text = agrees(await rehearse(this.game, merged)) ? merged : filed;
    return { text, sent: text, filed, sending: undefined };
  }

  /** @param {unknown} error */
  #fail(error) {
    this.trouble = explain(error);
    this.#show();
    if (isPassing(error)) this.#later(() => this.refresh(), RETRY);
  }

  /**
   * @param {() => void} work
   * @param {number} milliseconds
   */
  #later(work, milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#closed.aborted || this.turn !== this.game.turn || work(), milliseconds);
  }

  #show() {
    unasked(() => this.emit("change", undefined));
  }

  /** The shelf is shared with other tabs, so it is read before each change. */
  #pull() {
    if (this.isKept) this.#kept = fetchDraft(this.game, this.turn);
    return this.#kept;
  }

  /** @param {Partial<Kept>} change */
  #keep(change) {
    this.#kept = { ...this.#pull(), ...change };
    this.isKept = keepDraft(this.game, this.turn, this.#kept);
    this.emit("change", undefined);
  }
}
