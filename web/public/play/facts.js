/** What is known of a faction, a unit and a place, in words. */

/** @import * as T from "#api" */
/** @import { Child } from "../core/dom.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Plan } from "./plan.js" */

import { h } from "../core/dom.js";
import { counted, points, troops, unitName } from "../core/words.js";
import { capital } from "./actions.js";
import { costsOrders } from "./pool.js";

/** @typedef {[string, Child]} Fact One with nothing to say is left out. */

/** @param {Fact[]} facts */
function list(facts) {
  const told = facts.filter(([, value]) => value || value === 0);
  const pairs = told.map(([name, value]) => h("div", {}, h("dt", {}, name), " ", h("dd", {}, value)));
  return h("dl", { class: "facts" }, pairs);
}

/**
 * @param {Record<string, number>} [values]
 * @returns {Fact[]}
 */
const figures = (values = {}) => Object.entries(values).map(([word, value]) => [capital(word), value]);

/**
 * @param {GameUi} ui
 * @param {string} faction
 */
function flag({ map }, faction) {
  const swatch = h("span", { class: "faction-flag" });
  swatch.style.background = map.colourOf(faction).colour;
  return swatch;
}

/**
 * @param {GameUi} ui
 * @param {T.Unit} unit
 */
export function unitButton(ui, unit) {
  const { game } = ui;
  const onclick = () => {
    ui.select({ unit: unit.id, place: unit.at });
    ui.map.reveal(unit.at);
  };
  const where = unit.aboard ? `aboard ${unit.aboard}` : `at ${game.placeName(unit.at)}`;
  const whose = unit.faction !== game.faction && game.factionName(unit.faction);
  const left = unit.points !== undefined && `${points(unit.points)} to move`;
  const about = [whose, `${troops(unit.troops)} ${where}`, left, unit.standing].filter(Boolean).join(" · ");
  const current = ui.selected.unit === unit.id && "true";
  const attributes = { class: "plain unit-entry", "aria-current": current, "data-key": `unit ${unit.id}`, onclick };
  return h("button", attributes, flag(ui, unit.faction), unitName(unit), " ", h("small", { class: "muted" }, about));
}

/** @param {GameUi} ui */
export function factionFacts(ui) {
  const { game } = ui;
  const faction = game.factions.get(game.faction);
  if (!faction) return [h("h2", {}, "All forces")];
  const names = (/** @type {string[]} */ ids) => ids.map((id) => game.factionName(id)).join(", ");
  const stances = Map.groupBy(Object.keys(faction.stances ?? {}), (id) => faction.stances?.[id] ?? "");
  const facts = list([
    ...figures(faction.values),
    ["Traits", faction.traits?.join(", ")],
    ...[...stances].map(([stance, ids]) => /** @type {Fact} */ ([capital(stance), names(ids)])),
    ["Shares sight with", names(faction.shares ?? [])],
  ]);
  return [h("h2", {}, flag(ui, faction.id), game.factionName(faction.id)), facts];
}

/**
 * @param {Plan} plan
 * @param {T.Unit} unit
 */
export function unitFacts(plan, unit) {
  const { game, ui, steps } = plan;
  const fatigue = steps?.movesLeft ? `${counted(steps.movesLeft, "move")} left` : "Fatigued";
  const carrier = game.units.get(unit.aboard ?? "");
  const facts = list([
    ["Faction", unit.faction !== game.faction && game.factionName(unit.faction)],
    ["Troops", troops(unit.troops)],
    ["Movement points", unit.points !== undefined && points(unit.points)],
    ["Fatigue", steps && costsOrders(game) && fatigue],
    ["Traits", unit.traits?.join(", ")],
    ...figures(unit.values),
    ["Leader", unit.leader],
    ["Standing order", unit.standing],
  ]);
  return [
    h("h2", {}, flag(ui, unit.faction), unitName(unit)),
    facts,
    carrier && h("div", {}, h("p", { class: "muted" }, "It is cargo, and is landed by:"), unitButton(ui, carrier)),
  ];
}

/** @param {Plan} plan */
export function zoneFacts(plan) {
  const clause = plan.zones.length > 0 && plan.zoneClause;
  const key = "Hatched places are in an enemy's zone of control.";
  return clause && h("p", { class: "muted" }, `${key} ${clause.id}: ${clause.says}`);
}

/**
 * @param {GameUi} ui
 * @param {string} id
 */
export function placeFacts(ui, id) {
  const { game } = ui;
  const [place, units] = [game.places.get(id), game.unitsAt(id)];
  const names = (/** @type {string[]} */ ids = []) => ids.map((other) => game.placeName(other)).join(" · ");
  const facts =
    place &&
    list([
      ["Terrain", place.terrain?.join(", ")],
      ["Owner", place.owner ? game.factionName(place.owner) : "nobody"],
      ["Value", place.territory?.value],
      ...figures(place.values),
      ["Roads to", names(place.roads)],
      ["Rivers towards", names(place.rivers)],
      ["Last seen", !place.seen && place.lastSeen !== undefined && `turn ${place.lastSeen}`],
    ]);
  /** @type {(carrier?: string) => HTMLElement | false} */
  const stack = (carrier) => {
    const here = units.filter((unit) => unit.aboard === carrier);
    const entries = here.map((unit) => h("li", {}, unitButton(ui, unit), stack(unit.id)));
    return here.length > 0 && h("ul", { class: "list unit-stack", "aria-label": carrier ? "Cargo" : "Stack" }, entries);
  };
  return [h("h2", {}, game.placeName(id)), facts ?? h("p", { class: "muted" }, "Unexplored."), stack()];
}
