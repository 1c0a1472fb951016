/** What each army's scouts saw in a turn, in a game that has scouts. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { counted, listed, points, troops, unitName } from "../core/words.js";
import { markedEntry } from "./marked.js";

/**
 * @param {T.Unit} army
 * @param {T.GameEvent[]} events
 * @param {GameUi} ui
 */
function marchInWords(army, events, { game }) {
  const marches = events.filter(({ kind, unit }) => kind === "EVENT_KIND_MARCHED" && unit === army.id);
  const steps = marches.reduce((sum, { places = [] }) => sum + places.length - 1, 0);
  const cost = marches.reduce((sum, march) => sum + (march.cost ?? 0), 0);
  const start = marches[0]?.places?.[0];
  return start ? `It marched ${counted(steps, "step")} from ${game.placeName(start)}, for ${points(cost)} points.` : "";
}

/**
 * The armies whose scouts saw something have an entry each, and the rest share a sentence.
 * @param {GameUi} ui
 * @param {T.Report} report
 */
export function scouts(ui, { scouts = [], units = [], events = [] }) {
  const { game } = ui;
  const known = new Map(units.map((unit) => [unit.id, unit]));
  const armies = scouts.flatMap(({ unit = "", range = 0, sightings = [] }) => {
    const army = known.get(unit);
    return army ? { army, range, sightings } : [];
  });
  if (armies.length === 0) return [];

  /** @param {T.Received<"Sighting">} sighting */
  const sightingEntry = ({ unit = "", distance = 0, hasSeenUs }) => {
    const seen = known.get(unit);
    if (!seen) return undefined;
    const where = `at ${game.placeName(seen.at)}, ${distance} away`;
    return markedEntry(ui, seen.at, [
      `${unitName(seen)} of ${game.factionName(seen.faction)} ${where}, with ${troops(seen.troops)}. `,
      h("span", { class: hasSeenUs ? "bad" : "muted" }, hasSeenUs ? "It has seen us." : "It has not seen us."),
    ]);
  };
  const { saw = [], blank = [] } = Object.groupBy(armies, ({ sightings }) => (sightings.length > 0 ? "saw" : "blank"));
  const entries = saw.map(({ army, range, sightings }) =>
    h(
      "li",
      {},
      h("strong", {}, `${unitName(army)} at ${game.placeName(army.at)}`),
      h("span", { class: "muted" }, ` scouted to a distance of ${range}. ${marchInWords(army, events, ui)}`),
      h("ul", { class: "list sightings" }, sightings.map(sightingEntry)),
    ),
  );
  const names = listed(blank.map(({ army }) => unitName(army)));
  const nothing = blank.length > 0 && h("li", { class: "muted" }, `The scouts of ${names} saw no foreign army.`);
  return [
    h("h3", {}, "Scouts' reports"),
    h("ul", { class: "list", "aria-label": "Scouts' reports" }, entries, nothing),
  ];
}
