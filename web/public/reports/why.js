/** Events and verdicts as entries that open to show why: the clause, the reason, the cost, the dice and the sides. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { plain, points, troops } from "../core/words.js";
import { rollsBehind } from "./rolls.js";

/** @typedef {[string, string | false | undefined]} Fact */

const MARK = "#e6b450";

/** @param {T.Received<"Roll">} roll */
function rollInWords({ purpose, sides, rolled = 0, needed }) {
  const test = needed === undefined ? "" : `, needing less than ${needed}: ${rolled < needed ? "passed" : "failed"}`;
  return `${purpose}: ${rolled} on a die of 0 to ${sides - 1}${test}`;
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
    const rolls = () => (event.roll ? [event] : (rollsBehind(events, game.faction).get(event) ?? []));
    return this.#entry(summary, places, () => [
      this.#facts(event, [
        ["Way", places.length > 2 && Boolean(event.unit) && places.map((place) => game.placeName(place)).join(" → ")],
        ["Cost", cost !== undefined && points(cost)],
        ...rolls().map(({ roll }) => /** @type {Fact} */ (["Roll", roll && rollInWords(roll)])),
      ]),
      battle && this.#battle(battle),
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
   * @param {() => (Node | undefined)[]} explain
   */
  #entry(summary, places, explain) {
    const { map } = this.#ui;
    const ontoggle = () => {
      if (entry.children.length === 1) entry.append(h("div", { class: "card" }, explain()));
      map.setLayer("why", entry.open ? { outlines: new Map(places.map((place) => [place, MARK])) } : undefined);
      if (entry.open && places.length > 0) map.reveal(places[places.length - 1]);
    };
    const entry = h("details", { class: "why", ontoggle }, h("summary", {}, summary));
    return h("li", {}, entry);
  }

  /**
   * @param {T.GameEvent | T.Verdict} cause
   * @param {Fact[]} more
   */
  #facts({ rule, reason }, more) {
    const clause = this.#clauses.find(({ id }) => id === rule) ?? this.#ui.game.clause(rule);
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

  /** @param {T.Battle} battle */
  #battle({ attackers = [], defenders = [], rounds = [] }) {
    const { game } = this.#ui;
    const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ ...cells) =>
      h(
        "tr",
        {},
        cells.map((cell) => h(tag, {}, cell)),
      );
    const side = (/** @type {string} */ name, /** @type {T.Fighter[]} */ fighters) => [
      row("th", name, "Went in with", "Lost"),
      ...fighters.map((one) =>
        row("td", `${one.unit} of ${game.factionName(one.faction)}`, troops(one.troops), troops(one.lost)),
      ),
    ];
    const dice = rounds.map(({ attacker, defender }, index) =>
      row("td", `${index + 1}`, `${attacker}%`, `${defender}%`),
    );
    const heads = row("th", "Round", "Attackers' roll", "Defenders' roll");
    return h(
      "table",
      {},
      side("Attackers", attackers),
      side("Defenders", defenders),
      dice.length > 0 && [heads, ...dice],
    );
  }
}
