/** Events and verdicts as entries that open to show why: the clause, the reason, the cost, the dice and the sides. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { percent, plain, points } from "../core/words.js";
import { decision, record } from "../page/battle.js";
import { mark } from "./marked.js";
import { rollsBehind } from "./rolls.js";

/** @typedef {[string, string | false | undefined]} Fact */

/** A roll of a die with more sides is given as a percentage. */
const MOST_FACES = 1000;

/** @param {T.Received<"Roll">} roll */
function rollInWords({ purpose, sides, rolled = 0, needed }) {
  const isFine = sides > MOST_FACES;
  const figure = (/** @type {number} */ face) => (isFine ? percent(face / sides, 2) : face);
  const verdict = rolled < (needed ?? 0) ? "passed" : "failed";
  const test = needed === undefined ? "" : `, needing less than ${figure(needed)}: ${verdict}`;
  return `${purpose}: ${figure(rolled)}${isFine ? "" : ` on a die of 0 to ${sides - 1}`}${test}`;
}

export class Why {
  #ui;
  #clauses;

  /**
   * @param {GameUi} ui
   * @param {T.Received<"Clause">[]} [clauses] A report's own, since the rules may have been revised after it.
   */
  constructor(ui, clauses = []) {
    this.#ui = ui;
    this.#clauses = clauses;
  }

  /**
   * @param {T.GameEvent} event
   * @param {T.GameEvent[]} events Those around it, in sequence.
   * @param {string} [aside]
   */
  event(event, events, aside) {
    const { game } = this.#ui;
    const { message, cost, battle, places = [] } = event;
    const summary = [battle && "⚔ ", message, aside && h("span", { class: "muted" }, ` ${aside}`)];
    // A record that has its own dice tells of them itself.
    const isUntold = (/** @type {T.GameEvent} */ { roll }) => !battle?.dice || roll?.purpose !== "battle";
    const rolls = () => (event.roll ? [event] : (rollsBehind(events, game.faction).get(event) ?? []).filter(isUntold));
    return this.#entry(summary, places, () => [
      this.#facts(event, [
        ["Way", places.length > 2 && Boolean(event.unit) && places.map((place) => game.placeName(place)).join(" → ")],
        ["Decided by", battle && decision(battle)],
        ["Cost", cost !== undefined && points(cost)],
        ...rolls().map(({ roll }) => /** @type {Fact} */ (["Roll", roll && rollInWords(roll)])),
      ]),
      ...(battle ? record(game, battle, (id) => this.#clause(id)) : []),
    ]);
  }

  /** @param {T.Verdict} verdict */
  verdict(verdict) {
    const { text, message, endsAt, warnings = [] } = verdict;
    const outcome = plain(verdict.outcome, "OUTCOME");
    const tone = outcome === "refused" || outcome === "partial" ? "bad" : "good";
    const summary = [h("code", {}, text), " ", h("span", { class: `chip ${tone}` }, outcome)];
    return this.#entry(summary, endsAt ? [endsAt] : [], () => [
      h("p", {}, message),
      this.#facts(
        verdict,
        warnings.map((warning) => ["Warning", warning]),
      ),
    ]);
  }

  /**
   * @param {import("../core/dom.js").Child[]} summary
   * @param {string[]} places Marked on the map when it is opened.
   * @param {() => (Node | false)[]} explain
   */
  #entry(summary, places, explain) {
    const ontoggle = () => {
      if (entry.children.length === 1) entry.append(h("div", { class: "card" }, explain()));
      if (entry.open) mark(this.#ui, places);
      else this.#ui.map.setLayer("why", undefined);
    };
    const entry = h("details", { class: "why", ontoggle }, h("summary", {}, summary));
    return h("li", {}, entry);
  }

  /** @param {string | undefined} rule */
  #clause(rule) {
    return this.#clauses.find(({ id }) => id === rule) ?? this.#ui.game.clause(rule);
  }

  /**
   * @param {T.GameEvent | T.Verdict} cause
   * @param {Fact[]} more
   */
  #facts({ rule, reason }, more) {
    const clause = this.#clause(rule);
    /** @type {Fact[]} */
    const facts = [
      ["Reason", reason?.replaceAll("_", " ").toLowerCase()],
      ...more,
      [`${clause?.house ? "House rule" : "Rule"} ${rule}`, clause?.says],
    ];
    return h(
      "dl",
      {},
      facts.flatMap(([name, value]) => (value ? [h("dt", {}, name), h("dd", {}, value)] : [])),
    );
  }
}
