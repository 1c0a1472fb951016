/** Relocating by distance and not by route: the keys move a marker, and nothing is ordered until the exit. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Result } from "./march.js" */

import { ask, h } from "../core/dom.js";
import { cited } from "./march.js";

const RELOCATIONS = ["cast teleport", "move-people"];

export class Selector {
  #ui;

  /**
   * @param {GameUi} ui
   * @param {string} at
   * @param {string} template An order with `{place}` for its target.
   * @param {string[]} targets
   */
  constructor(ui, at, template, targets) {
    this.#ui = ui;
    this.at = at;
    this.template = template;
    this.targets = new Set(targets);
  }

  get title() {
    return this.template.replace("{place}", this.at);
  }

  /**
   * @param {string} direction
   * @returns {Promise<Result>}
   */
  async step(direction) {
    const next = this.#ui.map.neighbour(this.at, direction);
    this.at = next ?? this.at;
    return next ? {} : { says: "The map ends there.", isBad: true };
  }

  /** @returns {Promise<Result>} */
  async exit() {
    if (!this.targets.has(this.at)) return { says: "Choose one of the outlined places, or quit.", isBad: true };
    const verdict = await this.#ui.giveOrder(this.title);
    const says = verdict?.reason ? cited(verdict) : `Done: ${this.title}.`;
    return { says, isBad: Boolean(verdict?.reason), isOver: verdict?.outcome !== "OUTCOME_REFUSED" };
  }

  /** @returns {Promise<Result>} */
  async quit() {
    return { says: "Called off. Nothing has been moved.", isOver: true };
  }
}

/**
 * What the selected unit can send from a place, and what its faction can.
 * @param {GameUi} ui
 * @param {string} place
 * @param {string | undefined} unit
 */
export async function relocations({ game }, place, unit) {
  if (!RELOCATIONS.some((kind) => game.rules.orders.includes(kind))) return [];
  /** @type {(request: T.Sent<"ListActionsRequest">) => Promise<T.Action[]>} */
  const list = async (request) => (await game.api.call("MovementService/ListActions", request)).actions ?? [];
  const [units, factions] = await Promise.all([unit ? list({ unit }) : [], list({})]);
  const fromHere = factions.filter(({ template }) => template.split(" ")[1] === place);
  return [...units, ...fromHere].filter(({ kind }) => RELOCATIONS.includes(kind));
}

/**
 * Asks which of them is meant, and for how many.
 * @param {GameUi} ui
 * @param {string} place
 * @param {T.Action[]} actions
 */
export async function chooseRelocation(ui, place, actions) {
  const name = (/** @type {T.Action} */ { template }) => template.split("{place}")[0];
  const amount = h("input", { type: "number", required: true });
  const field = h("label", {}, "How many", amount);
  const onchange = () => {
    const [limit] = actions[which.selectedIndex].limits ?? [];
    field.hidden = amount.disabled = !limit;
    amount.value = amount.min = String(limit?.least ?? 1);
    amount.max = String(limit?.most ?? 1);
  };
  const options = actions.map((action) => h("option", {}, name(action)));
  const which = h("select", { onchange, autofocus: true }, options);
  onchange();
  const body = h("div", { class: "stack" }, h("label", {}, "Order", which), field);
  if (!(await ask({ title: "Relocate", body, yes: "Choose the place" }))) return undefined;
  const { template, places = [] } = actions[which.selectedIndex];
  const order = amount.disabled ? template : template.replace(/\d+$/, String(amount.valueAsNumber));
  return new Selector(ui, place, order, places);
}
