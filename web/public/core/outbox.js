/**
 * The one way to make a change. It is sent under one request id until the server answers, so it counts once.
 * The browser keeps that id meanwhile: the same change after a reload, or from another tab, is the same request.
 */

/** @import * as T from "#api" */
/** @import { Api } from "./api.js" */

import { backOff, pause } from "./api.js";
import { failedFor, failure, isTransient } from "./errors.js";
import { notify } from "./notices.js";
import { readStored, writeStored } from "./storage.js";

/** @typedef {{method: T.Method, request: Record<string, any>, requestId: string}} Change */

/** No campaign reaches it, so a request that expects it gets its earlier answer if it has one, and does nothing. */
const NO_REVISION = String(Number.MAX_SAFE_INTEGER);
/** To answer one of these again, the server replaces the tokens that it made. */
const MAKES_TOKENS = /CreateCampaign|CreateSeat|UpdateSeat|EditWorld|RuleOnPetition|JoinCampaign/;
const LONGEST_QUOTE = 60;

/** @param {Omit<Change, "requestId">} change */
const keyOf = ({ method, request }) => JSON.stringify([method, request]);

/** `Send message “The bridge is out.”` @param {Change} change */
function title({ method, request }) {
  const action = method.split("/")[1].replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const text = (request.file?.text ?? request.text ?? request.answer ?? "").trim().replaceAll("\n", "; ");
  return text ? `${action} “${text.slice(0, LONGEST_QUOTE)}${text.length > LONGEST_QUOTE ? "…" : ""}”` : action;
}

export class Outbox {
  /** Counts the changes that have needed a retry. What a user presses while nothing happens is not meant for afterwards. */
  retriedChanges = 0;

  #api;
  #storageKey;
  /** @type {Map<string, Promise<any>>} This page's changes that are on their way. */
  #sending = new Map();

  /**
   * @param {Api} api
   * @param {string} sender Tells this seat from the browser's others.
   */
  constructor(api, sender) {
    this.#api = api;
    this.#storageKey = `daymarch.unanswered/${sender}`;
  }

  /**
   * Gives the answer to a change, however long the server is away, unless the user stops the trying.
   * @template {T.Method} M
   * @template {AbortSignal} [Confirmed=never]
   * @param {M} method
   * @param {T.Request<M>} request
   * @param {Confirmed} [confirmed] Says that the change is known to be made. There is then no answer to give.
   * @returns {Promise<T.Response<M> | (Confirmed extends AbortSignal ? undefined : never)>}
   */
  send(method, request, confirmed) {
    const key = keyOf({ method, request });
    const answer =
      this.#sending.get(key) ?? this.#send(method, request, confirmed).finally(() => this.#sending.delete(key));
    this.#sending.set(key, answer);
    return answer;
  }

  /**
   * Tells the user what became of the changes of a turn that were left without an answer.
   * @param {number} turn
   */
  async reportUnanswered(turn) {
    for (const change of this.#unanswered.filter(({ request }) => request.turn === turn)) {
      const { method, request, requestId } = change;
      const fate = MAKES_TOKENS.test(method)
        ? "may have reached the server. If you do the same again, it counts once"
        : await this.#api.call(method, { ...request, requestId, revision: NO_REVISION }).then(
            () => "did reach the server",
            (error) => (failedFor(error, "WRONG_REVISION") ? "has not reached the server" : undefined),
          );
      if (fate) notify(`${title(change)} was left without an answer. It ${fate}.`, "error");
    }
  }

  /** The ids of the changes that are on their way. */
  get requestIds() {
    return this.#unanswered.filter((change) => this.#sending.has(keyOf(change))).map(({ requestId }) => requestId);
  }

  /** @returns {Change[]} */
  get #unanswered() {
    return readStored(this.#storageKey, []);
  }

  /**
   * @param {T.Method} method
   * @param {object} request
   * @param {AbortSignal} [confirmed]
   */
  async #send(method, request, confirmed) {
    const key = keyOf({ method, request });
    const earlier = this.#unanswered.find((change) => keyOf(change) === key);
    const change = earlier ?? { method, request, requestId: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    if (!earlier) writeStored(this.#storageKey, [...this.#unanswered, change]);
    try {
      const answer = await this.#sendUntilAnswered(change, confirmed);
      if (earlier) notify(`${title(change)} had been sent before, with no answer. It has counted once.`, "error");
      this.#settle(key);
      return answer;
    } catch (error) {
      if (!failedFor(error, "UNANSWERED", "INTERNAL")) this.#settle(key);
      throw error;
    }
  }

  /**
   * Forgets an answered change, and those that were given up before it: after Pause and Resume, Pause is a new change.
   * @param {string} answered
   */
  #settle(answered) {
    const open = this.#unanswered.filter((change) => keyOf(change) !== answered && this.#sending.has(keyOf(change)));
    if (open.length > 0) writeStored(this.#storageKey, open);
    else localStorage.removeItem(this.#storageKey);
  }

  /**
   * @param {Change} change
   * @param {AbortSignal} [confirmed]
   * @returns {Promise<unknown>}
   */
  async #sendUntilAnswered(change, confirmed) {
    const { method, request, requestId } = change;
    const stop = new AbortController();
    const over = AbortSignal.any(confirmed ? [stop.signal, confirmed] : [stop.signal]);
    /** @type {(() => void) | undefined} */
    let dismiss;
    let hasFailed = false;
    try {
      for (let failures = 0, silences = 0; !over.aborted; failures++) {
        try {
          return await this.#api.callOnce(method, { ...request, requestId }, { silences, signal: over });
        } catch (error) {
          if (!isTransient(error)) throw error;
          hasFailed = true;
          if (failedFor(error, "SILENT")) silences++;
          const text = `${title(change)} has no answer yet. ${error.message} This page keeps trying, and it counts once.`;
          if (failures + silences > 0)
            dismiss ??= notify(text, "error", { label: "Stop trying", act: () => stop.abort() });
          await pause(backOff(failures), over);
        }
      }
    } finally {
      dismiss?.();
      if (hasFailed) this.retriedChanges++;
    }
    if (confirmed?.aborted) return undefined;
    const message = `${title(change)} may have reached the server. If you do the same again, it counts once.`;
    throw failure("UNANSWERED", message);
  }
}
