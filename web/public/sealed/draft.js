/**
 * One turn's order text, and how it stands to the orders that the server has. Those are the truth: a text that has
 * not been edited follows them, and one that has is in conflict with them until the player chooses.
 */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */
/** @import { Change, Check } from "./checks.js" */
/** @import { SavedDraft } from "./saved.js" */

import { isTransient } from "../core/api.js";
import { coalesce } from "../core/coalesce.js";
import { Emitter } from "../core/emitter.js";
import { backgroundRedraw } from "../core/misclicks.js";
import { explain } from "../core/notices.js";
import { isRefused } from "../page/order-text.js";
import { accepted, areSame, asOrders, asText, checkOrders, textsOf, without } from "./checks.js";
import { withChange } from "./lines.js";
import { isEdited, loadDraft, saveDraft } from "./saved.js";

/** Milliseconds without a keystroke before the text is checked, and before a failed call is made again. */
const [DEBOUNCE, RETRY] = [250, 3000];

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

/** @extends {Emitter<Events>} */
export class Draft extends Emitter {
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
  isSaved = true;
  isSending = false;
  /** Reads the orders on file, which another device or the game master may have changed. */
  catchUp = coalesce(() => this.#catchUp());

  #saved;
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
    this.#saved = loadDraft(game, this.turn);
    this.#queue = this.refresh();
  }

  get text() {
    return this.#saved.text;
  }

  /** The orders on file that the text takes account of. */
  get filed() {
    return this.#saved.filed;
  }

  /** Orders that were accepted, and that an edit or a re-run has made impossible. */
  get fallen() {
    return this.listing?.own.filter(isRefused) ?? [];
  }

  get isEdited() {
    return isEdited(this.#saved);
  }

  /** Whether the text has gone out, with no word yet of whether it has arrived. */
  get isInDoubt() {
    return this.isEdited && this.#saved.sending === this.text;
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
    this.#save({ text });
    this.#later(() => this.#recheck(), DEBOUNCE);
  }

  /** Writes a text that is not being typed, and so is checked at once. @param {string} text */
  async rewrite(text) {
    this.#save({ text });
    await this.#recheck();
  }

  /** Goes back to what the server has. */
  revert() {
    if (this.conflict) this.resolve(this.conflict, this.conflict.filed);
    else this.write(this.#saved.sent);
  }

  /**
   * Ends a conflict that the player has seen.
   * @param {Conflict} conflict
   * @param {string} text
   */
  resolve({ filed, revision }, text) {
    [this.conflict, this.revision] = [undefined, revision];
    this.#save({ sent: filed, filed, text });
    this.refresh();
  }

  /** Notes that a text is going out, or with none that it has been turned away. @param {string | undefined} text */
  noteSending(text) {
    this.#save({ sending: text });
  }

  /**
   * @param {string} text
   * @param {string[]} orders What the server has made of it.
   */
  noteSent(text, orders) {
    this.#save({ sent: text, filed: asText(orders), sending: undefined });
  }

  /** Takes over what another tab of this browser has written. */
  reload() {
    const before = this.#saved;
    if (JSON.stringify(this.#load()) === JSON.stringify(before)) return;
    this.#show();
    if (this.filed === before.filed) this.#later(() => this.#recheck(), DEBOUNCE);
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
  enqueue(work) {
    const done = this.#queue.then(work);
    this.#queue = Promise.allSettled([done]);
    return done;
  }

  /** @returns {Promise<Listing | undefined>} None once the turn is over. */
  async list() {
    const { turn, orders = [], revision = "0" } = await this.game.api.call("TurnService/ListOrders");
    const seat = this.game.seat?.faction && this.game.seat.id;
    const { own = [], others = [] } = Object.groupBy(orders, (order) =>
      seat && order.seat !== seat ? "others" : "own",
    );
    return turn === this.turn ? { revision, own, others } : undefined;
  }

  async #recheck() {
    const request = ++this.#checks;
    try {
      const check = await checkOrders(this.game, this.text, true);
      if (request !== this.#checks) return;
      [this.check, this.trouble] = [check, ""];
      this.#show();
    } catch (error) {
      if (request === this.#checks) this.#fail(error);
    }
  }

  /** @returns {Promise<void>} */
  async #catchUp() {
    const before = this.#load();
    const listing = await this.list();
    if (!listing) return;
    const filed = asText(textsOf(listing.own));
    const update = areSame(asOrders(filed), asOrders(before.filed)) ? {} : await this.#reconcile(before, listing.own);
    // Meanwhile a submission may have been answered, or more typed, here or in another tab.
    const now = this.#load();
    if (now.filed !== before.filed || now.sending !== before.sending) return this.#catchUp();
    if (update?.text !== undefined && now.text !== before.text) return this.#catchUp();

    const [change, { revision }] = [changeBetween(before.filed, filed), listing];
    const isFirst = !this.listing && !before.text;
    this.listing = listing;
    this.conflict = update ? undefined : { ...change, filed, revision };
    if (update) this.revision = revision;
    if (update?.filed === undefined) return this.#show();
    backgroundRedraw(() => this.#save(update));
    if (update.sent === before.sending) this.emit("arrived", undefined);
    else if (update.text !== undefined && !isFirst) this.emit("followed", change);
  }

  /**
   * What becomes of a draft now that the server has other orders. Nothing, if only the player can say.
   * @param {SavedDraft} saved
   * @param {T.Verdict[]} own
   * @returns {Promise<Partial<SavedDraft> | undefined>}
   */
  async #reconcile(saved, own) {
    const filed = asText(textsOf(own));
    const agrees = (/** @type {Check} */ { orders }) => areSame(accepted(orders), accepted(own));
    if (saved.sending !== undefined && agrees(await checkOrders(this.game, saved.sending))) {
      return { sent: saved.sending, filed, sending: undefined };
    }
    const check = await checkOrders(this.game, saved.text);
    if (isEdited(saved)) return agrees(check) ? { sent: saved.text, filed, sending: undefined } : undefined;
    const merged = withChange(check, changeBetween(saved.filed, filed));
    const text = agrees(await checkOrders(this.game, merged)) ? merged : filed;
    return { text, sent: text, filed, sending: undefined };
  }

  /** @param {unknown} error */
  #fail(error) {
    this.trouble = explain(error);
    this.#show();
    if (isTransient(error)) this.#later(() => this.refresh(), RETRY);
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
    backgroundRedraw(() => this.emit("change", undefined));
  }

  /** The saved draft is shared with other tabs, so it is read before each change. */
  #load() {
    if (this.isSaved) this.#saved = loadDraft(this.game, this.turn);
    return this.#saved;
  }

  /** @param {Partial<SavedDraft>} change */
  #save(change) {
    this.#saved = { ...this.#load(), ...change };
    this.isSaved = saveDraft(this.game, this.turn, this.#saved);
    this.emit("change", undefined);
  }
}
