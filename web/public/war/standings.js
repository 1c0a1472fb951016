/** The factions by rank, and how that came about. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { table } from "./table.js";

/** The table of turns has a column for so many of the leading factions. */
const MOST_COLUMNS = 8;

/**
 * @param {GameUi} ui
 * @param {T.Received<"GetStandingsResponse">} answer
 */
export function standings({ game, map }, { standings = [], history = [] }) {
  const has = (/** @type {"bases" | "income"} */ figure) => standings.some((one) => one[figure] !== undefined);
  const columns = ["Rank", "Faction", "Places", has("bases") && "Bases", has("income") && "Income", "Units", "Troops"];
  const isPartial = standings.some(({ partial }) => partial);
  const rows = standings.map(({ faction = "", rank = 0, places = 0, bases, income, units = 0, troops = "0", out }) => {
    const swatch = h("span", { class: "faction-dot" });
    swatch.style.background = map.colourOf(faction).colour;
    const winner = game.status.ending?.winners?.includes(faction) && h("strong", { class: "chip good" }, "Winner");
    const name = h("span", { class: "row" }, swatch, game.factionName(faction), winner);
    const protection = game.protectionOf(faction);
    const who = protection ? h("div", {}, name, h("small", { class: "muted" }, protection)) : name;
    return [out ? "Out" : rank, who, places, bases, income, units, troops].filter((cell) => cell !== undefined);
  });
  const leaders = standings.slice(0, MOST_COLUMNS).map(({ faction = "" }) => faction);
  const turns = history.toReversed().map(({ turn, standings = [] }) => [
    turn ?? "Start",
    ...leaders.map((id) => {
      const then = standings.find(({ faction }) => faction === id);
      return then ? `${then.places ?? 0} / ${then.troops ?? 0}` : "–";
    }),
  ]);
  const fog = "Of other factions, only the places that you remember and the units that you see are counted.";
  return [
    h("h3", {}, "Standings"),
    table(
      "Standings",
      columns.filter((heading) => heading !== false),
      rows,
    ),
    isPartial && h("p", { class: "muted" }, fog),
    h("h3", {}, `Places / troops, turn by turn${isPartial ? ", as you knew them then" : ""}`),
    table("Turn by turn", ["Turn", ...leaders.map((id) => game.factionName(id))], turns),
  ];
}
