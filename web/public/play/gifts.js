/** Giving another faction the selected unit or its place, or with nothing selected some money. */

/** @import { Plan } from "./plan.js" */

import { ask, h } from "../core/dom.js";
import { unitName } from "../core/words.js";
import { draftEntry } from "./drafted.js";
import { giveLine } from "./give-order.js";

/**
 * @typedef {object} Gift
 * @property {string} label Of its button.
 * @property {string} title
 * @property {string} what What follows `give FACTION` in the order, but for an amount.
 * @property {number} [most] The largest amount, if it takes one.
 */

/**
 * @param {Plan} plan
 * @returns {Gift[]}
 */
function gifts({ game, ui, unit }) {
  const place = unit?.at ?? ui.selected.place;
  if (!place) {
    const { treasury = "" } = game.rules.building ?? {};
    const most = game.factions.get(game.faction)?.values?.[treasury] ?? 0;
    return most > 0 ? [{ label: "Give money…", title: "Give money", what: `${treasury}=`, most }] : [];
  }
  const [found, cede] = [/** @type {Gift[]} */ ([]), `Cede ${game.placeName(place)}`];
  if (unit?.faction === game.faction && !unit.aboard)
    found.push({ label: "Give away…", title: `Give away ${unitName(unit)}`, what: `unit ${unit.id}` });
  if (game.places.get(place)?.owner === game.faction)
    found.push({ label: `${cede}…`, title: cede, what: `place ${place}` });
  return found;
}

/**
 * Asks who is to get a gift, and gives the order.
 * @param {Plan} plan
 * @param {Gift} gift
 * @param {string[]} factions
 */
async function give(plan, { title, what, most }, factions) {
  const { game } = plan;
  const options = factions.map((value) => h("option", { value }, game.factionName(value)));
  const to = h("select", { required: true }, h("option", { value: "" }, "Choose…"), options);
  const amount = most ? h("input", { type: "number", required: true, min: 1, max: most }) : undefined;
  const body = [
    h("label", { class: "field" }, h("span", {}, "To"), to),
    amount && h("label", { class: "field" }, h("span", {}, `Amount, up to ${most}`), amount),
    game.isSealed && h("p", { class: "muted" }, "It changes hands at the end of the turn."),
  ];
  if (await ask({ title, body, yes: "Give" }))
    await giveLine(plan, title, `give ${to.value} ${what}${amount?.valueAsNumber ?? ""}`);
}

/**
 * A button for each gift that could be made now, and the draft's orders for those that are made already.
 * @param {Plan} plan
 */
export function giftControls(plan) {
  const { game, pending } = plan;
  const others = game.parties.filter((id) => id !== game.faction && !game.status.out?.includes(id));
  if (!game.isPlayer || game.blockedReason || others.length === 0) return [];
  /** @param {Gift} gift */
  const drafted = ({ what }) =>
    pending.orders.filter((order) => /^give \S+ (.*?=|.*)/.exec(order)?.[1].toLowerCase() === what.toLowerCase());
  const all = gifts(plan);
  const entries = all.flatMap(drafted).map((order) => draftEntry(plan, order));
  const buttons = all
    .filter((gift) => gift.most || drafted(gift).length === 0)
    .map((gift) => h("button", { onclick: () => plan.oneAtATime(() => give(plan, gift, others)) }, gift.label));
  return [
    entries.length > 0 && h("ul", { class: "list", "aria-label": "Gifts in your draft" }, entries),
    buttons.length > 0 && h("div", { class: "row" }, buttons),
  ];
}
