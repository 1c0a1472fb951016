/** What is known of a faction, a unit and a place, in words. */

/** @import * as T from "#api" */
/** @import { Child } from "../core/dom.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Plan } from "./plan.js" */

import { h } from "../core/dom.js";
import { counted, points, pointsLeft, size, troops, unitName } from "../core/words.js";
import { pendingOf } from "../page/pending.js";
import { capital } from "./actions.js";
import { costsOrders } from "./pool.js";

const MOST_REINFORCEMENTS = 60;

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
 * What the game master has written.
 * @param {T.Unit | T.Place} subject
 * @returns {Fact[]}
 */
function notes({ note, secretNote }) {
  const shown = (/** @type {string | undefined} */ text) => text && h("span", { class: "written", dir: "auto" }, text);
  return [
    ["Note", shown(note)],
    ["Secret note", shown(secretNote)],
  ];
}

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
  const where = unit.aboard ? `aboard ${game.unitName(unit.aboard)}` : `at ${game.placeName(unit.at)}`;
  const whose = unit.faction !== game.faction && game.factionName(unit.faction);
  const left = unit.points !== undefined && `${pointsLeft(unit)} to move`;
  const health = unit.health !== undefined && `health ${unit.health} of ${unit.fullHealth}`;
  const orders = whose ? [] : pendingOf(game).ordersOf(unit.id);
  const about = [
    whose,
    `${troops(unit.troops)} ${where}`,
    health,
    left,
    ...(orders.length > 0 ? orders : [unit.standing]),
    unit.locked && "locked in battle",
  ]
    .filter(Boolean)
    .join(" · ");
  const current = ui.selected.unit === unit.id && "true";
  const attributes = { class: "plain unit-entry", "aria-current": current, "data-key": `unit ${unit.id}`, onclick };
  return h("button", attributes, flag(ui, unit.faction), unitName(unit), " ", h("small", { class: "muted" }, about));
}

/**
 * `mud in turns 5–6 of every 12`.
 * @param {T.Received<"Season">} season
 */
function seasonInWords({ word, turns = [], every }) {
  const spans = turns.map(({ first, last }) => (last === first ? first : last ? `${first}–${last}` : `${first} on`));
  const isOneTurn = turns.length === 1 && turns[0].first === turns[0].last;
  return `${word} in ${isOneTurn ? "turn" : "turns"} ${spans.join(", ")}${every ? ` of every ${every}` : ""}`;
}

/**
 * @param {Plan} plan
 * @returns {Fact[]}
 */
function budgetFacts({ budget, money: { saved, funds, why } }) {
  if (!budget) return [];
  return [
    ["Income", `${budget.income ?? 0} a turn`],
    ["Upkeep", budget.upkeep && `${budget.upkeep} a turn`],
    ["To build with", funds !== saved && `${funds}, ${why}`],
  ];
}

/** @param {Plan} plan */
export function factionFacts(plan) {
  const { game, ui } = plan;
  const faction = game.factions.get(game.faction);
  /** @type {Fact} */
  const seasons = ["Seasons", game.rules.seasons?.map(seasonInWords).join("; ")];
  if (!faction) return [h("h2", {}, "All forces"), list([seasons])];
  const names = (/** @type {string[]} */ ids) => ids.map((id) => game.factionName(id)).join(", ");
  /** @param {string} id */
  const withProtection = (id) => game.factionName(id) + (game.protectionOf(id) && ` (${game.protectionOf(id)})`);
  const stances = Map.groupBy(Object.keys(faction.stances ?? {}), (id) => faction.stances?.[id] ?? "");
  const facts = list([
    ...figures(faction.values),
    ...budgetFacts(plan),
    ["Newcomer", game.protectionOf(faction.id)],
    ["Traits", faction.traits?.join(", ")],
    ...[...stances].map(([stance, ids]) => /** @type {Fact} */ ([capital(stance), ids.map(withProtection).join(", ")])),
    ["Shares sight with", names(faction.shares ?? [])],
    seasons,
  ]);
  return [h("h2", {}, flag(ui, faction.id), game.factionName(faction.id)), facts];
}

/**
 * The units that are yet to arrive, the earliest first. A game master is shown every faction's.
 * @param {GameUi} ui
 */
export function reinforcements(ui) {
  const { game, map } = ui;
  const due = [...game.factions.values()]
    .filter(({ id }) => !game.faction || id === game.faction)
    .flatMap((faction) => faction.reinforcements ?? [])
    .sort((one, other) => one.turn - other.turn);
  const entries = due.slice(0, MOST_REINFORCEMENTS).map(({ turn, unit }) => {
    const when = turn > game.turn ? `Turn ${turn}` : `Held up since turn ${turn}`;
    const about = h("small", { class: "muted" }, `${when} · ${troops(unit.troops)} at ${game.placeName(unit.at)}`);
    const onclick = () => (ui.select({ place: unit.at }), map.reveal(unit.at));
    const button = h(
      "button",
      { class: "plain unit-entry", onclick },
      flag(ui, unit.faction),
      unitName(unit),
      " ",
      about,
    );
    return h("li", {}, button);
  });
  const more = due.length - entries.length;
  if (due.length === 0) return [];
  return [
    h("h3", {}, "Reinforcements"),
    h("ul", { class: "list", "aria-label": "Reinforcements" }, entries),
    more > 0 && h("p", { class: "muted" }, `${more} more come later.`),
  ];
}

/**
 * A unit's troops, with the figures of one of each, and the unit's totals.
 * @param {T.Rules} rules
 * @param {T.Unit} unit
 */
function troopTable(rules, unit) {
  const types = rules.troops.filter(({ word }) => unit.troops[word]);
  const isMixed = new Set(types.map(({ element }) => element)).size > 1;
  const columns = /** @type {const} */ (["attack", "defence", "moves"]).filter((figure) =>
    rules.troops.some((troop) => troop[figure]),
  );
  /** @type {(tag: "th" | "td", name: Child | Child[], cell: (figure: typeof columns[number]) => Child) => Child} */
  const row = (tag, name, cell) =>
    h(
      "tr",
      {},
      h(tag, {}, name),
      columns.map((figure) => h(tag, {}, cell(figure))),
    );
  const total = (/** @type {typeof columns[number]} */ figure) =>
    figure !== "moves" && types.reduce((sum, troop) => sum + (troop[figure] ?? 0) * unit.troops[troop.word], 0);
  const rows = types.map((troop) => {
    const element = isMixed && h("span", { class: "muted" }, ` (${troop.element})`);
    return row("td", [troops({ [troop.word]: unit.troops[troop.word] }), element], (figure) => points(troop[figure]));
  });
  const attributes = { class: "troop-table", "aria-label": "Troops" };
  return h("table", attributes, row("th", "Troops", capital), rows, size(unit) > 1 && row("th", "In all", total));
}

/**
 * @param {Plan} plan
 * @param {T.Unit} carrier
 */
function cargoInWords({ manifest, pending }, carrier) {
  const boarding = pending.cargoOf(carrier).filter(({ aboard }) => aboard !== carrier.id);
  const burden = boarding.reduce((sum, unit) => sum + pending.weightOf(unit), Number(manifest?.burden ?? 0));
  return `weighs ${burden}${boarding.length > 0 ? " with your draft" : ""}, of ${manifest?.capacity} that it can carry`;
}

/**
 * @param {GameUi} ui
 * @param {T.Unit} unit
 */
export const unitHeading = (ui, unit) => h("h2", {}, flag(ui, unit.faction), unitName(unit));

/**
 * @param {Plan} plan
 * @param {T.Unit} unit
 */
export function unitFacts(plan, unit) {
  const { game, ui, steps, manifest } = plan;
  // Troops may also carry within their own unit, as trucks do.
  const isCarrier = manifest?.cargo || manifest?.offers?.some(({ kind }) => kind === "LIFT_KIND_LOAD");
  const fatigue = steps?.movesLeft ? `${counted(steps.movesLeft, "move")} left` : "Fatigued";
  const carrier = unit.faction === game.faction ? plan.pending.carrierOf(unit) : game.units.get(unit.aboard ?? "");
  const facts = list([
    ["Faction", unit.faction !== game.faction && game.factionName(unit.faction)],
    ["Movement points", unit.points !== undefined && pointsLeft(unit)],
    ["Fatigue", steps && costsOrders(game) && fatigue],
    ["Cargo", isCarrier && cargoInWords(plan, unit)],
    ["Traits", unit.traits?.join(", ")],
    ...figures(unit.values),
    ["Leader", unit.leader && game.unitName(unit.leader)],
    ["Locked", unit.locked ? "In a battle that waits for the table. It takes no orders until the result is in." : ""],
    ["Standing order", unit.standing],
    ["Loses first", unit.loses?.join(", then ")],
    ...notes(unit),
  ]);
  return [
    troopTable(game.rules, unit),
    facts,
    carrier && h("div", {}, h("p", { class: "muted" }, "It travels aboard:"), unitButton(ui, carrier)),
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
  const [place, units] = [game.places.get(id), pendingOf(game).unitsAt(id)];
  const names = (/** @type {string[]} */ ids = []) => ids.map((other) => game.placeName(other)).join(" · ");
  const facts =
    place &&
    list([
      ["Terrain", place.terrain?.join(", ")],
      ["Owner", place.owner ? game.factionName(place.owner) : "nobody"],
      ["Held back", place.heldBack && "for newcomers: no unit can enter it"],
      ["Value", place.territory?.value],
      ...figures(place.values),
      ["Roads to", names(place.roads)],
      ["Rivers towards", names(place.rivers)],
      ["Last seen", !place.seen && place.lastSeen !== undefined && `turn ${place.lastSeen}`],
      ...notes(place),
    ]);
  /** @type {(carrier?: string) => HTMLElement | false} */
  const stack = (carrier) => {
    const here = units.filter((unit) => unit.aboard === carrier);
    const entries = here.map((unit) => h("li", {}, unitButton(ui, unit), stack(unit.id)));
    return here.length > 0 && h("ul", { class: "list unit-stack", "aria-label": carrier ? "Cargo" : "Stack" }, entries);
  };
  return [h("h2", {}, game.placeName(id)), facts ?? h("p", { class: "muted" }, "Unexplored."), stack()];
}
