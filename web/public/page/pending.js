/**
 * The orders of a sealed draft, for the parts of the page that offer the next one. In a live game there are none, and
 * every answer is that of the world as it is.
 */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { Emitter } from "../core/emitter.js";
import { builtBy, isPlayed, placeCalled, read, replaces } from "./order-text.js";

/** The orders that carry a passenger. */
export const LIFTS = ["load", "unload", "airlift", "airdrop"];

/**
 * @typedef {object} Events
 * @property {void} change
 */

/** @extends {Emitter<Events>} */
export class Pending extends Emitter {
  /** @type {string[]} Those that would be played, in the server's words. */
  orders = [];
  /** @type {Map<string, T.Unit & {origin: string}>} The units that they split off or build, each with that order. */
  newcomers = new Map();
  /** @type {(orders: string[]) => Promise<void>} Takes orders out of the draft. Whoever keeps the draft sets it. */
  takeBack = async () => {};

  #game;
  /** @type {Map<string, T.Received<"CheckOrdersResponse.Position">>} By id in lower case, as order text is read. */
  #ends = new Map();
  /** @type {Map<string, string[]>} */
  #byUnit = new Map();
  /** @type {Map<string, string[]>} */
  #byPassenger = new Map();
  /** @type {object | undefined} */
  #check;
  #known = "";

  /** @param {Game} game */
  constructor(game) {
    super();
    this.#game = game;
  }

  /** The draft, for a request. */
  get file() {
    return this.orders.length > 0 ? { name: "draft", text: this.orders.join("\n") } : undefined;
  }

  /** Takes over what the server makes of the draft. @param {T.Received<"CheckOrdersResponse">} [check] */
  update(check) {
    if (check === this.#check) return;
    const { orders = [], positions = [] } = (this.#check = check) ?? {};
    const good = orders.filter(isPlayed);
    const texts = good.map(({ text = "" }) => text);
    const known = JSON.stringify([texts, positions]);
    if (known === this.#known) return;
    [this.#known, this.orders, this.newcomers] = [known, texts, new Map()];
    this.#ends = new Map(positions.map((position) => [position.unit.toLowerCase(), position]));
    this.#byUnit = Map.groupBy(texts, (order) => read(this.#game, order).unit);
    const lifts = texts.filter((order) => LIFTS.includes(read(this.#game, order).verb));
    this.#byPassenger = Map.groupBy(lifts, (order) => read(this.#game, order).targets[0]);
    // A part may split from a unit that a later line builds.
    good.forEach((verdict) => this.#noteBuild(verdict));
    texts.forEach((order) => this.#noteSplit(order));
    this.emit("change", undefined);
  }

  /** A unit that there is, or that the draft makes. @param {string} [id] */
  unit(id = "") {
    const spelt = this.#spelling(id);
    return this.#game.units.get(spelt) ?? this.newcomers.get(spelt);
  }

  /** @param {string} id */
  unitName(id) {
    return this.unit(id)?.title ?? id;
  }

  /** @param {string} place */
  unitsAt(place) {
    return [...this.#game.unitsAt(place), ...[...this.newcomers.values()].filter(({ at }) => at === place)];
  }

  /** Where the orders are expected to leave a unit. @param {T.Unit} unit */
  endOf(unit) {
    return this.#ends.get(unit.id.toLowerCase())?.at ?? unit.at;
  }

  /** Those that are given to a unit. @param {string} id */
  ordersOf(id) {
    return this.#byUnit.get(id.toLowerCase()) ?? [];
  }

  /** Those that name a unit as their passenger. @param {string} id */
  liftsOf(id) {
    return this.#byPassenger.get(id.toLowerCase()) ?? [];
  }

  /** The carrier that a unit is aboard, or is to board. @param {T.Unit} unit */
  carrierOf({ id, aboard }) {
    const lifts = this.liftsOf(id).map((order) => read(this.#game, order));
    return this.unit(aboard ?? lifts.find(({ verb }) => verb === "load")?.unit);
  }

  /** What a carrier has aboard, and what it is to take aboard. @param {T.Unit} carrier */
  cargoOf({ id, at }) {
    const boarding = this.ordersOf(id)
      .map((order) => read(this.#game, order))
      .flatMap(({ verb, targets }) => (verb === "load" && this.unit(targets[0])) || []);
    return [...this.#game.unitsAt(at).filter(({ aboard }) => aboard === id), ...boarding];
  }

  /** What a unit weighs as a passenger, without the parts that are to split from it. @param {T.Unit} unit */
  weightOf(unit) {
    const weigh = (/** @type {T.Unit} */ { troops }) =>
      this.#game.rules.troops.reduce((sum, { word, weight = 0 }) => sum + weight * (troops[word] ?? 0), 0);
    const parts = [...this.newcomers.values()].filter(({ origin }) => this.ordersOf(unit.id).includes(origin));
    return parts.reduce((rest, part) => rest - weigh(part), weigh(unit));
  }

  /**
   * What some more orders are expected to do. The verdicts and the battles are theirs alone, and counted from line 1.
   * @param {string[]} lines
   * @param {{withOdds?: boolean, without?: string[]}} [how] `without` has orders of the draft that are to be left out.
   */
  async check(lines, { withOdds, without = [] } = {}) {
    const game = this.#game;
    const isKept = (/** @type {string} */ order) =>
      !without.includes(order) && !lines.some((line) => replaces(game, line, order));
    const kept = this.orders.filter(isKept);
    const file = { name: "map", text: [...kept, ...lines].join("\n") };
    const answer = await game.api.call("MovementService/CheckOrders", { file, withOdds });
    /** @type {<Item extends {line?: number}>(items?: Item[]) => Item[]} */
    const theirs = (items = []) =>
      items.map((item) => ({ ...item, line: (item.line ?? 0) - kept.length })).filter(({ line }) => line > 0);
    const battles = theirs(answer.battles).flatMap(({ odds }) => odds ?? []);
    return { orders: theirs(answer.orders), battles, positions: answer.positions ?? [] };
  }

  /** @param {string} id */
  #spelling(id) {
    return this.#ends.get(id.toLowerCase())?.unit ?? id;
  }

  /** @param {T.Verdict} verdict */
  #noteBuild(verdict) {
    const [id, order = ""] = [builtBy(verdict), verdict.text];
    if (id) this.#addNewcomer(id, placeCalled(this.#game, read(this.#game, order).verb), order);
  }

  /** @param {string} order */
  #noteSplit(order) {
    const { unit, verb, targets } = read(this.#game, order);
    const parent = verb === "split" && this.unit(unit);
    if (parent) this.#addNewcomer(this.#spelling(`${parent.id}-${targets[0]}`), parent.at, order);
  }

  /**
   * @param {string} id
   * @param {string} at
   * @param {string} origin
   */
  #addNewcomer(id, at, origin) {
    const troops = Object.fromEntries([...origin.matchAll(/(\S+)=(\d+)/g)].map(([, word, count]) => [word, +count]));
    this.newcomers.set(id, { id, faction: this.#game.faction, at, troops, title: `New unit (${id})`, origin });
  }
}

/** @type {WeakMap<Game, Pending>} */
const pendings = new WeakMap();

/** @param {Game} game */
export function pendingOf(game) {
  const pending = pendings.get(game) ?? new Pending(game);
  pendings.set(game, pending);
  return pending;
}
