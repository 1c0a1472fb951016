/** Which event each roll decided. A phase tells all of its rolls first, and then all that happened. */

/** @import * as T from "#api" */

/** @param {T.Battle} battle */
const fighters = ({ attackers = [], defenders = [] }) => [...attackers, ...defenders];

/**
 * @param {T.GameEvent} rolled
 * @param {T.GameEvent} event
 * @param {string} faction The one that is told. It learns the rolls of its own battles alone.
 */
function mayDecide({ roll, unit, places: [place] = [] }, event, faction) {
  const { battle } = event;
  if (roll?.purpose === "battle") {
    return (
      battle?.at === place && battle.kind !== "table-battle" && fighters(battle).some((one) => one.faction === faction)
    );
  }
  if (roll?.purpose === "neutrals") return !battle && Boolean(event.places?.includes(place));
  return unit !== undefined && (battle ? fighters(battle).some((one) => one.unit === unit) : event.unit === unit);
}

/**
 * The rolls behind each event that has any.
 * @param {T.GameEvent[]} events
 * @param {string} faction
 */
export function rollsBehind(events, faction) {
  /** @type {Map<T.GameEvent, T.GameEvent[]>} */
  const behind = new Map();
  /** @type {T.GameEvent[]} The latest phase's rolls that have yet to meet their events. */
  let open = [];
  events.forEach((event, at) => {
    if (event.roll) return void (events[at - 1]?.roll ? open.push(event) : (open = [event]));
    const fitting = open.filter((rolled) => mayDecide(rolled, event, faction));
    // Battles at one place have one die each, in sequence.
    const die = fitting.find(({ roll }) => roll?.purpose === "battle");
    const rolls = fitting.filter((rolled) => rolled === die || rolled.roll?.purpose !== "battle");
    if (rolls.length === 0) return;
    behind.set(event, rolls);
    open = open.filter((rolled) => !rolls.includes(rolled));
  });
  return behind;
}
