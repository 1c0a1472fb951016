/** A campaign as its token may know it, kept up to date from a snapshot and the stream. */

/** @import * as T from "#api" */
/** @import { Api } from "./api.js" */

import { backOff, pause } from "./api.js";
import { Emitter } from "./emitter.js";
import { failure, isTransient } from "./errors.js";
import { Foreground } from "./foreground.js";
import { backgroundRedraw } from "./misclicks.js";
import { expireNotices, expireWaits } from "./notices.js";
import { Outbox } from "./outbox.js";

/** A large board is loaded in squares of this side. */
const TILE = 64;
const MOST_PLACES_AT_ONCE = 128 * 128;
/** Milliseconds between the updates of a tab that keeps no stream open. */
const [VISIBLE_POLL, HIDDEN_POLL] = [1500, 15_000];

/** @typedef {Pick<Game, "places" | "units" | "factions">} Scene What a map shows: the world now, or in a report. */

/**
 * @typedef {object} Events
 * @property {void} world Units, places or factions have changed.
 * @property {T.Place[]} places These places have changed or been loaded. Empty when all have been dropped.
 * @property {T.Received<"FeedItem">[]} news
 * @property {void} status The status, the questions, the messages, the seasons or the connection have changed.
 * @property {void} turn Another turn is open, or the last one has been played again.
 * @property {void} unveiled The campaign has ended, and the world is now shown with no fog.
 * @property {unknown} lost The campaign can no longer be followed, because of this error.
 */

/** @extends {Emitter<Events>} */
export class Game extends Emitter {
  /** @type {Map<string, T.Faction>} In the sequence of their goes. */
  factions = new Map();
  /** @type {Map<string, T.Place>} On a large board, only those in the areas that have been loaded. */
  places = new Map();
  /** @type {Map<string, T.Unit>} */
  units = new Map();
  /** @type {T.Received<"FeedItem">[]} Since the turn that was open when the page was. */
  items = [];
  /** @type {T.Question[]} */
  questions = [];
  /** @type {T.Received<"ReportMessage">[]} */
  messages = [];
  /** @type {string[]} Those that the open turn is in. */
  seasons = [];
  turn = 0;
  online = true;
  /** Whether the fog has been lifted, as it is once the campaign has ended. */
  isUnveiled = false;

  #cursor = "";
  /** @type {Set<string>} */
  #tiles = new Set();
  /** @type {Map<string, T.Unit[]> | undefined} */
  #stacks;

  /**
   * @param {Api} api
   * @param {T.Rules} rules
   * @param {T.Received<"CampaignStatus">} status
   */
  constructor(api, rules, status) {
    super();
    this.api = api;
    this.rules = rules;
    this.status = status;
    /** Tells this seat's things from those of the browser's other seats. */
    this.owner = `${status.name}/${status.seat ?? ""}/${this.faction}`;
    this.outbox = new Outbox(api, this.owner);
  }

  /** @param {Api} api */
  static async open(api) {
    const [rules, { status }] = await Promise.all([
      api.call("MapService/GetRules"),
      api.call("CampaignService/GetCampaign"),
    ]);
    const game = new Game(api, rules, status);
    await game.#takeSnapshot();
    return game;
  }

  /** The caller's own; empty for the game master. */
  get faction() {
    return this.status.faction ?? "";
  }

  /** The caller's own seat. The host has none, and nor has a game master who acts as a faction. */
  get seat() {
    return this.status.seats?.find((seat) => seat.id === this.status.seat);
  }

  get isSealed() {
    return this.status.mode === "MODE_SEALED";
  }

  /** Whether the caller gives a faction's orders, now or later. */
  get isPlayer() {
    return this.faction !== "" && this.seat?.role !== "ROLE_WATCHER";
  }

  /** Whether the caller's faction is out of the game. */
  get isOut() {
    return this.status.out?.includes(this.faction) ?? false;
  }

  /** Whether it is loaded by area. */
  get isLarge() {
    return (this.rules.board.width ?? 0) * (this.rules.board.height ?? 0) > MOST_PLACES_AT_ONCE;
  }

  /** Why the caller cannot give orders now; empty if they can. */
  get blockedReason() {
    const { state, mode, go } = this.status;
    if (!this.isPlayer) return this.faction ? "This seat only watches." : "View as a faction to give its orders.";
    if (/ENDED|ARCHIVED/.test(state)) return "The campaign is over.";
    if (this.isOut) return "Your faction is out of the game.";
    if (/WAITING|REVIEW|RESOLVING/.test(state)) return "The turn is being played. Wait for its report.";
    if (mode !== "MODE_IN_SEQUENCE" || go === this.faction) return "";
    return go ? `It is the go of ${this.factionName(go)}. Wait for yours.` : "Every faction has had its go.";
  }

  /**
   * Makes a change, unless the turn that is on the screen is no longer the open one.
   * @template {T.Method} M
   * @template {AbortSignal} [Confirmed=never]
   * @param {M} method
   * @param {T.Request<M>} [request]
   * @param {Confirmed} [confirmed] As for `Outbox.send`.
   */
  change(method, request, confirmed) {
    return this.outbox.send(method, Object.assign({ turn: this.status.turn }, request), confirmed);
  }

  /** The ids of the factions that the game master has not removed. */
  get parties() {
    return [...this.factions.values()].filter(({ removed }) => !removed).map(({ id }) => id);
  }

  /** @param {string} id */
  factionName(id) {
    return this.factions.get(id)?.name || id;
  }

  /** A newcomer's protection in words, while it lasts; otherwise empty. @param {string} id */
  protectionOf(id) {
    const last = this.factions.get(id)?.protectedThrough ?? 0;
    return last >= this.status.turn && !this.status.ending ? `protected until turn ${last} ends` : "";
  }

  /** @param {string} id */
  placeName(id) {
    return this.places.get(id)?.territory?.name || id;
  }

  /** @param {string} id */
  unitName(id) {
    return this.units.get(id)?.title ?? id;
  }

  /** @param {string | undefined} id */
  clause(id) {
    return this.rules.clauses.find((clause) => clause.id === id);
  }

  /**
   * The units at a place, cargo included.
   * @param {string} place
   */
  unitsAt(place) {
    this.#stacks ??= Map.groupBy(this.units.values(), (unit) => unit.at);
    return this.#stacks.get(place) ?? [];
  }

  /**
   * Loads the places of an area of a large board, unless they have been loaded.
   * @param {Required<T.Received<"Viewport">>} area
   */
  async load({ west, north, east, south }) {
    const loading = [];
    for (let column = Math.max(0, Math.floor(west / TILE)); this.isLarge && column * TILE <= east; column++) {
      for (let row = Math.max(0, Math.floor(north / TILE)); row * TILE <= south; row++) {
        loading.push(this.#loadTile(column * TILE, row * TILE));
      }
    }
    await Promise.all(loading);
  }

  /**
   * @param {number} west
   * @param {number} north
   */
  async #loadTile(west, north) {
    const [key, tiles] = [`${west},${north}`, this.#tiles];
    if (tiles.has(key)) return;
    tiles.add(key);
    const viewport = { west, north, east: west + TILE - 1, south: north + TILE - 1 };
    const finalMap = this.isUnveiled;
    const view = await this.api.call("MapService/GetView", { viewport, finalMap }).catch(() => void tiles.delete(key));
    // The stream tells of every change, so a place that it has brought is at least as new.
    const places = (view?.places ?? []).filter((place) => !this.places.has(place.id));
    if (tiles !== this.#tiles || places.length === 0) return;
    places.forEach((place) => this.places.set(place.id, place));
    this.emit("places", places);
    if (finalMap) this.#addUnits(view?.units);
  }

  /** @param {T.Unit[]} [units] */
  #addUnits(units = []) {
    units.forEach((unit) => this.units.set(unit.id, unit));
    this.#stacks = undefined;
    backgroundRedraw(() => this.emit("world", undefined));
  }

  /** Replaces what the faction knew with the final map. If that fails, the next update tries again. */
  async #unveil() {
    const request = { finalMap: true, viewport: this.isLarge ? {} : undefined };
    const view = await this.api.call("MapService/GetView", request).catch(() => undefined);
    if (!view || this.isUnveiled) return;
    [this.isUnveiled, this.#tiles] = [true, new Set()];
    this.places.clear();
    this.emit("places", []);
    view.factions?.forEach((faction) => this.factions.set(faction.id, faction));
    view.places?.forEach((place) => this.places.set(place.id, place));
    // Foreign units may have been known by aliases.
    this.units.forEach(({ id, faction }) => faction !== this.faction && this.units.delete(id));
    this.emit("places", view.places ?? []);
    this.#addUnits(view.units);
    this.emit("unveiled", undefined);
  }

  /**
   * Follows the campaign until `signal` says to stop, and picks up again after any break.
   * A tab that is not in the foreground takes the one update that comes at once, and comes back for the next.
   * @param {AbortSignal} signal
   */
  async follow(signal) {
    const foreground = new Foreground(signal);
    for (let failures = 0; !signal.aborted;) {
      const call = new AbortController();
      const { isOurs, changed } = foreground;
      try {
        if (!this.#cursor) await this.#takeSnapshot();
        for await (const update of this.#updates(AbortSignal.any([signal, changed, call.signal]))) {
          failures = 0;
          if (update.rulesRevised) this.rules = await this.api.call("MapService/GetRules");
          if (update.stale) this.#cursor = "";
          else this.#apply(update);
          if (!isOurs) break;
        }
        call.abort();
        if (!isOurs && this.#cursor) await pause(document.hidden ? HIDDEN_POLL : VISIBLE_POLL, changed);
      } catch (error) {
        call.abort();
        if (signal.aborted || changed.aborted) continue;
        if (!isTransient(error)) return this.emit("lost", error);
        this.online = false;
        backgroundRedraw(() => this.emit("status", undefined));
        await pause(backOff(failures++), changed);
      }
    }
  }

  /**
   * Whole updates, each merged from its pieces. A heartbeat is a piece with nothing in it.
   * @param {AbortSignal} signal
   * @returns {AsyncGenerator<T.Received<"WatchResponse">>}
   */
  async *#updates(signal) {
    /** @type {Record<string, any>} */
    let update = {};
    let hasUpdated = false;
    for await (const piece of this.api.stream("ReportingService/Watch", { cursor: this.#cursor }, signal)) {
      for (const [field, value] of Object.entries(piece)) {
        update[field] = Array.isArray(value) ? (update[field] ?? []).concat(value) : value;
      }
      if (update.cursor || update.stale) {
        yield update;
        [update, hasUpdated] = [{}, true];
      }
    }
    if (!hasUpdated) throw failure("OFFLINE", "The server has closed the stream before its first update.");
  }

  async #takeSnapshot() {
    const snapshot = await this.api.call("ReportingService/GetSnapshot", this.isLarge ? { viewport: {} } : {});
    if (this.turn !== 0) this.rules = await this.api.call("MapService/GetRules");
    [this.factions, this.places, this.units].forEach((known) => known.clear());
    [this.items, this.#tiles, this.turn, this.isUnveiled] = [[], new Set(), 0, false];
    this.emit("places", []);
    this.#apply(snapshot);
  }

  /** @param {T.Received<"GetSnapshotResponse"> & T.Received<"WatchResponse">} update */
  #apply({ turn = 0, cursor = "", status, questions = [], messages = [], seasons, ...changes }) {
    const { factions, places, units, vanishedUnits, items } = changes;
    const [isNewTurn, wasOffline, before] = [turn !== this.turn, !this.online, this.status];
    [this.turn, this.#cursor, this.online, this.#stacks] = [turn, cursor, true, undefined];
    factions?.forEach((faction) => this.factions.set(faction.id, faction));
    places?.forEach((place) => this.places.set(place.id, place));
    units?.forEach((unit) => this.units.set(unit.id, unit));
    vanishedUnits?.forEach((id) => this.units.delete(id));
    this.items = this.items.concat(items ?? []);
    // Each stream begins with the status, changed or not.
    const state = () => JSON.stringify([this.status, this.questions, this.messages, this.seasons]);
    const known = state();
    this.seasons = [...new Set(seasons)];
    if (status) [this.status, this.questions, this.messages] = [status, questions, messages];
    if (this.status.ending && this.faction && !this.isUnveiled) this.#unveil();
    if (before.turn !== this.status.turn) expireNotices();
    if (before.go !== this.status.go || before.state !== this.status.state) expireWaits();
    const isNewStatus = isNewTurn || wasOffline || known !== state();
    const isNewWorld = isNewTurn || factions || places || units || vanishedUnits;
    if (!isNewStatus && !isNewWorld && !items) return;

    backgroundRedraw(() => {
      if (places) this.emit("places", places);
      if (isNewWorld) this.emit("world", undefined);
      if (items) this.emit("news", items);
      if (isNewStatus) this.emit("status", undefined);
      if (isNewTurn) this.emit("turn", undefined);
    });
  }
}
