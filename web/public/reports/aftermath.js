/** How things stood when a turn ended: the faction's units and money, and the foreign units in sight. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { byId, troops, unitName } from "../core/words.js";
import { fold } from "../page/fold.js";
import { markedEntry } from "./marked.js";

const MOST_LISTED = 200;

/** @param {{values?: Record<string, number>, traits?: string[]}} holder */
const qualities = ({ values = {}, traits = [] }) => [
  ...Object.entries(values).map((pair) => pair.join(" ")),
  ...traits,
];

/**
 * @param {GameUi} ui
 * @param {string} title
 * @param {T.Unit[]} units
 */
function unitList(ui, title, units) {
  const { game } = ui;
  const entry = (/** @type {T.Unit} */ unit) => {
    const whose = unit.faction === game.faction ? "" : ` of ${game.factionName(unit.faction)}`;
    const where = `${unit.aboard ? "aboard " + unit.aboard + " " : ""}at ${game.placeName(unit.at)}`;
    const about = [troops(unit.troops), ...qualities(unit), unit.standing].filter(Boolean).join(" · ");
    return markedEntry(ui, unit.at, [`${unitName(unit)}${whose} ${where} `, h("small", { class: "muted" }, about)]);
  };
  const more = units.length - MOST_LISTED;
  return [
    units.length > 0 && h("h3", {}, title),
    h("ul", { class: "list", "aria-label": title }, units.toSorted(byId).slice(0, MOST_LISTED).map(entry)),
    more > 0 && h("p", { class: "muted" }, `The saved page has ${more} more.`),
  ];
}

/**
 * @param {GameUi} ui
 * @param {T.Report} report
 */
export function aftermath(ui, { units = [], factions = [], faction, budget, turn, opening }) {
  const { own = [], foreign = [] } = Object.groupBy(units, (unit) => (unit.faction === faction ? "own" : "foreign"));
  const flow = budget ? [`income ${budget.income ?? 0}`, `upkeep ${budget.upkeep ?? 0}`] : [];
  const assets = [...qualities(factions.find(({ id }) => id === faction) ?? {}), ...flow];
  return fold(opening ? "Forces at the start" : `Forces after turn ${turn}`, () => [
    assets.length > 0 && h("p", {}, `Your faction: ${assets.join(", ")}.`),
    ...unitList(ui, faction ? "Foreign units in sight" : "All units", foreign),
    ...unitList(ui, "Your units", own),
  ]).element;
}
