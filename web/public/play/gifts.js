/** Giving another faction what is selected, or with nothing selected some money. */

/** @import { Plan } from "./plan.js" */

import { ask, h } from "../core/dom.js";
import { unitName } from "../core/words.js";
import { giveLine } from "./give-order.js";

/**
 * @typedef {object} Gift
 * @property {string} label Of its button.
 * @property {string} title
 * @property {() => string} words What follows `give FACTION` in the order.
 * @property {HTMLElement} [field]
 */

/**
 * @param {Plan} plan
 * @returns {Gift | undefined}
 */
function giftOf({ game, ui, unit }) {
  const { place } = ui.selected;
  if (unit) {
    if (unit.faction !== game.faction || unit.aboard) return undefined;
    return { label: "Give away…", title: `Give away ${unitName(unit)}`, words: () => `unit ${unit.id}` };
  }
  if (place) {
    if (game.places.get(place)?.owner !== game.faction) return undefined;
    return { label: "Cede…", title: `Cede ${game.placeName(place)}`, words: () => `place ${place}` };
  }
  const { treasury = "" } = game.rules.building ?? {};
  const saved = game.factions.get(game.faction)?.values?.[treasury] ?? 0;
  if (saved < 1) return undefined;
  const amount = h("input", { type: "number", required: true, min: 1, max: saved });
  const field = h("label", { class: "field" }, h("span", {}, `Amount, up to ${saved}`), amount);
  return { label: "Give money…", title: "Give money", words: () => `${treasury}=${amount.valueAsNumber}`, field };
}

/**
 * The button for the gift that could be made now, if any could.
 * @param {Plan} plan
 */
export function giftButton(plan) {
  const { game } = plan;
  const others = game.parties.filter((id) => id !== game.faction && !game.status.out?.includes(id));
  const gift = game.isPlayer && !game.blockedReason && others.length > 0 && giftOf(plan);
  if (!gift) return undefined;
  const give = async () => {
    const options = others.map((value) => h("option", { value }, game.factionName(value)));
    const to = h("select", { required: true }, h("option", { value: "" }, "Choose…"), options);
    const when = game.isSealed && h("p", { class: "muted" }, "It changes hands at the end of the turn.");
    const body = [h("label", { class: "field" }, h("span", {}, "To"), to), gift.field, when];
    if (await ask({ title: gift.title, body, yes: "Give" }))
      await giveLine(plan, gift.title, `give ${to.value} ${gift.words()}`);
  };
  return h("button", { onclick: () => plan.oneAtATime(give) }, gift.label);
}
