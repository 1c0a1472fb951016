/** Cuts a turn's events into the steps in which it is watched. */

/** @import * as T from "#api" */
/** @import { Game } from "../core/game.js" */

import { plain } from "../core/words.js";
import { foldOf } from "./digest.js";
import { rollsBehind } from "./rolls.js";

/** @typedef {{event: T.GameEvent, reached?: number}} StepEvent `reached` is how far along its `places` a march has come. */
/** @typedef {{title: string, entries: StepEvent[]}} Step */

/** @param {T.GameEvent} event */
export const kindOf = (event) => plain(event.kind, "EVENT_KIND");

/** @param {T.GameEvent} event */
const isMarch = (event) => ["marched", "sighted"].includes(kindOf(event));

/** @param {T.GameEvent} event */
const isHalt = (event) => ["notice", "standing ended"].includes(kindOf(event));

/**
 * Marches advance together, a place a round. What comes between them waits for the end of its own unit's.
 * @param {T.GameEvent[]} events
 */
function rounds(events) {
  /** @type {StepEvent[][]} */
  const rounds = [];
  /** @type {Map<string | undefined, number>} The rounds that each unit has marched. */
  const marched = new Map();
  let latest = 1;
  for (const event of events) {
    const before = marched.get(event.unit);
    if (!isMarch(event)) {
      (rounds[(before ?? latest) - 1] ??= []).push({ event });
      continue;
    }
    const last = (event.places?.length ?? 1) - 1;
    latest = before ?? 0;
    // A unit that is glimpsed at one place takes a round too.
    for (let reached = Math.min(1, last); reached <= last; reached++)
      (rounds[latest++] ??= []).push({ event, reached });
    marched.set(event.unit, latest);
  }
  return rounds;
}

/**
 * Where the marching that starts at `start` is over. A battle parts one phase of it from the next.
 * @param {T.GameEvent[]} events
 * @param {number} start
 */
function endOfMarching(events, start) {
  let end = start;
  for (let at = start; at < events.length && !events[at].battle; at++) {
    if (isMarch(events[at]) || (at === end && isHalt(events[at]))) end = at + 1;
  }
  return end;
}

/**
 * @param {T.GameEvent} event
 * @param {T.Battle} battle
 */
function isAftermath(event, { attackers = [], defenders = [] }) {
  const fought = [...attackers, ...defenders].some(({ unit }) => unit === event.unit);
  const isOutcome = event.reason === "BATTLE" || event.reason === "DEFEAT";
  return isOutcome || (fought && ["losses", "destroyed", "retreated", "rolled"].includes(kindOf(event)));
}

/**
 * @param {T.GameEvent[]} told
 * @param {Game} game
 */
export function sealedSteps(told, game) {
  // A battle's rolls are taken from among those of its phase, and shown with it.
  const dice = new Map([...rollsBehind(told, game.faction)].filter(([event]) => event.battle));
  const taken = new Set([...dice.values()].flat());
  const events = told.filter((event) => !taken.has(event));
  /** @type {Step[]} */
  const steps = [];
  /** @type {{step: Step, battle?: T.Battle} | undefined} The step that may take more events. */
  let open;
  let round = 0;
  for (let at = 0; at < events.length;) {
    const event = events[at];
    if (isMarch(event)) {
      const end = endOfMarching(events, at);
      rounds(events.slice(at, end)).forEach((entries) => steps.push({ title: `Round ${++round}`, entries }));
      [at, open] = [end, undefined];
      continue;
    }
    const { battle } = event;
    if (!open || (battle ? battle !== open.battle : open.battle && !isAftermath(event, open.battle))) {
      const isEarly = steps.length === 0 && events.some(isMarch);
      const title = battle ? `Battle at ${game.placeName(battle.at)}` : isEarly ? "Before the marches" : "Other events";
      open = { step: { title, entries: [] }, battle };
      steps.push(open.step);
    }
    open.step.entries.push(...[...(dice.get(event) ?? []), event].map((event) => ({ event })));
    at++;
  }
  return steps;
}

/**
 * A step for each event, or for each run of those that read as one sentence.
 * @param {T.GameEvent[]} events
 */
export function liveSteps(events) {
  /** @type {Step[]} */
  const steps = [];
  for (const [index, event] of events.entries()) {
    const goesOn = index > 0 && event.fold && foldOf(event) === foldOf(events[index - 1]);
    if (!goesOn) steps.push({ title: `Event ${steps.length + 1}`, entries: [] });
    steps[steps.length - 1].entries.push({ event });
  }
  return steps;
}
