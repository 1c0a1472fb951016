/** The faction's battles, and its boardings and landings, over the whole campaign. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { fold } from "../page/fold.js";
import { LIFTS } from "../page/pending.js";
import { Why } from "./why.js";

const MOST_LISTED = 300;

/**
 * A battle's record, as the event that told of it.
 * @param {GameUi} ui
 * @param {T.Battle} battle
 * @returns {T.GameEvent}
 */
function battleEvent({ game }, battle) {
  const { at, turn, rule, winner, attackers = [], defenders = [] } = battle;
  const [attacker, defender] = [attackers, defenders].map(([first]) => game.factionName(first?.faction ?? ""));
  const result = winner ? `${game.factionName(winner)} won` : "Nobody won";
  const message = `${attacker} against ${defender} at ${game.placeName(at)}. ${result}.`;
  return { kind: "EVENT_KIND_BATTLE", turn, rule, message, battle, places: [at] };
}

/** @param {GameUi} ui */
export function chronicle(ui) {
  const { game } = ui;
  const why = new Why(ui);
  /**
   * @param {string} title
   * @param {() => Promise<T.GameEvent[]>} fetchEvents
   */
  const part = (title, fetchEvents) => {
    const { element, refresh } = fold(title, async () => {
      const events = await fetchEvents();
      const latest = events.slice(-MOST_LISTED).reverse();
      const entries = latest.map((event) => why.event(event, [], `Turn ${event.turn}.`));
      const earlier = events.length - latest.length;
      return [
        events.length === 0 ? h("p", { class: "muted" }, "None yet.") : h("ul", { class: "list" }, entries),
        earlier > 0 && h("p", { class: "muted" }, `The turns' reports have ${earlier} earlier ones.`),
      ];
    });
    game.on("turn", refresh);
    return element;
  };
  const battles = async () =>
    ((await game.api.call("CombatService/ListBattles")).battles ?? []).map((battle) => battleEvent(ui, battle));
  const lifts = async () => (await game.api.call("TransportService/ListLifts")).lifts ?? [];
  const whose = game.faction ? "your " : "";
  const hasLifts = LIFTS.some((kind) => game.rules.orders.includes(kind));
  return [
    h("h2", {}, "The whole campaign"),
    part(`All ${whose}battles`, battles),
    hasLifts && part(`All ${whose}boardings and landings`, lifts),
  ];
}
