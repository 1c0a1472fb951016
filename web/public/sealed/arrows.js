/** A checked draft's marches, lifts and attacks, as arrows on the map. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Check } from "./checks.js" */

import { isPlayed, placeCalled, read } from "../page/order-text.js";
import { LIFTS, pendingOf } from "../page/pending.js";

/** A turncard's digits from 1. */
const COMPASS = ["n", "ne", "se", "s", "sw", "nw"];

export class Arrows {
  #ui;
  /** @type {Map<string, Promise<string[]>>} So that a keystroke does not ask for every route again. */
  #routes = new Map();

  /** @param {GameUi} ui */
  constructor(ui) {
    this.#ui = ui;
    ui.game.on("world", () => this.#routes.clear());
  }

  /** @param {Check} check */
  async of(check) {
    const { game, map } = this.#ui;
    const moves = [...(check.orders ?? []), ...(check.standing ?? [])].filter(isPlayed);
    const arrows = moves.map(async (verdict) => ({
      places: await this.#way(verdict),
      colour: map.colourOf(game.faction).colour,
      dashed: read(game, verdict.text ?? "").standing,
    }));
    return (await Promise.all(arrows)).filter(({ places }) => new Set(places).size > 1);
  }

  /** @param {T.Verdict} verdict */
  async #way({ text = "", endsAt, reason }) {
    const { game } = this.#ui;
    const { unit: id, verb, isMarch, targets, pace } = read(game, text);
    const pending = pendingOf(game);
    const unit = pending.unit(id);
    if (unit && verb === "attack") return [pending.endOf(unit), placeCalled(game, targets[0])];
    if (unit && verb === "load") return [pending.unit(targets[0])?.at ?? unit.at, unit.at];
    // A carrier puts its passenger down from where its own march has ended. Against defenders the verdict has no end.
    if (unit && LIFTS.includes(verb) && targets[1]) return [pending.endOf(unit), placeCalled(game, targets[1])];
    if (!endsAt || !unit) return [];
    if (!isMarch) return [pending.endOf(unit), endsAt];

    const isCard = /^\d$/.test(verb);
    if (isCard || verb === "go") {
      const steps = isCard ? [verb, ...targets].flatMap((digit) => COMPASS[Number(digit) - 1] ?? []) : targets;
      const way = this.#walk(unit.at, steps);
      // Steps may cross their own track, so one that falls short is not known to get past its first visit.
      const end = reason ? way.indexOf(endsAt) : way.lastIndexOf(endsAt);
      return end < 0 ? [unit.at, endsAt] : way.slice(0, end + 1);
    }
    if (endsAt === unit.at) return [];
    for (const goal of verb === "move" ? [placeCalled(game, targets[0]), endsAt] : [endsAt]) {
      // A unit that is yet to be split off is taken to go as its parent would.
      const way = await this.#route(game.units.has(id) ? id : id.replace(/-[^-]*$/, ""), goal, pace);
      if (way.includes(endsAt)) return [unit.at, ...way.slice(0, way.indexOf(endsAt) + 1)];
    }
    return [unit.at, endsAt];
  }

  /**
   * @param {string} start
   * @param {string[]} steps Directions, or places.
   */
  #walk(start, steps) {
    const { game, map } = this.#ui;
    const way = [start];
    for (const step of steps) {
      const isDirection = game.rules.geometry?.directions.some(({ word }) => word === step);
      const next = isDirection ? map.neighbour(way[way.length - 1], step) : placeCalled(game, step);
      if (!next) break;
      way.push(next);
    }
    return way;
  }

  /**
   * The places after the start; none if no way is known.
   * @param {string} unit
   * @param {string} to
   * @param {string | undefined} pace
   */
  #route(unit, to, pace) {
    const key = [unit, to, pace].join(" ");
    const route =
      this.#routes.get(key) ??
      this.#ui.game.api.call("MovementService/GetRoute", { unit, to, pace }).then(
        ({ steps = [] }) => steps.map((step) => step.place),
        (error) => (error.isTransient && this.#routes.delete(key), []),
      );
    this.#routes.set(key, route);
    return route;
  }
}
