/** The dialog before a battle: who joins it, when it is broken off and where aircraft land, with the odds of that. */

/** @import * as T from "#api" */
/** @import { Child } from "../core/dom.js" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Attack } from "./attack.js" */

import { coalesce } from "../core/coalesce.js";
import { ask, fill, h } from "../core/dom.js";
import { explain } from "../core/notices.js";
import { size, troops, unitName } from "../core/words.js";
import { sides } from "../page/battle.js";
import { oddsInWords, oddsOf } from "../page/odds.js";
import { read } from "../page/order-text.js";
import { attackLine, basesOf, endOfMoves, partnersOf, tryAttack } from "./attack.js";

/** The resolvers whose battles have rounds, and so can be broken off. */
const IN_ROUNDS = ["combat", "troop-dice"];

export class AttackDialog {
  #ui;
  #leader;
  #landing;
  /** @type {Attack} With none of its choices made. */
  #plain;
  /** @type {Map<T.Unit, HTMLInputElement>} */
  #partners = new Map();
  /** @type {Map<T.Unit, string[]>} */
  #bases = new Map();
  #breakOff = h("input", { type: "number", min: 1, placeholder: "never" });
  #land = h("select");
  #advance = h("input", { type: "checkbox" });
  #breakOffLabel = h("label", { hidden: true }, "Break off after losing", this.#breakOff, "troops");
  #landLabel = h("label", { hidden: true }, "Aircraft land at", this.#land);
  #odds = h("div", { role: "status", "aria-label": "Odds" });
  #update = coalesce(() => this.#weigh().catch((error) => fill(this.#odds, h("p", { class: "bad" }, explain(error)))));

  /**
   * @param {GameUi} ui
   * @param {T.Unit} leader
   * @param {string} at
   * @param {string} landing If the leader is a passenger, the order that lands it.
   */
  constructor(ui, leader, at, landing) {
    this.#ui = ui;
    this.#leader = leader;
    this.#landing = landing;
    this.#plain = { unit: leader.id, at, with: [] };
  }

  /**
   * Gives the lines of order text, or none if the player thinks better of it.
   * @param {string} title
   * @param {Child[]} warnings
   */
  async ask(title, warnings) {
    const { game, map } = this.#ui;
    const canJoin = game.rules.orders.includes("attack");
    const partners = canJoin ? await partnersOf(game, this.#plain, map.neighbours(this.#plain.at)) : [];
    this.#partners = new Map(partners.map((unit) => [unit, h("input", { type: "checkbox" })]));
    const [halt] = await Promise.all([endOfMoves(game, this.#order, (place) => map.neighbours(place)), this.#update()]);
    // In a live game the choice comes after the battle.
    const mayAdvance = game.isSealed && !this.#isPassenger && game.rules.orders.includes("advance");
    const choices = h(
      "div",
      { class: "stack", oninput: this.#update },
      partners.length > 0 && this.#partnerList(),
      this.#breakOffLabel,
      this.#landLabel,
      mayAdvance && h("label", {}, this.#advance, `${unitName(this.#leader)} advances if the place is cleared`),
    );
    const body = [
      halt && h("p", { class: "bad" }, `After this, none of your units can move in this turn (${halt.rule}).`),
      h("div", { class: "attack" }, choices, this.#odds),
      ...warnings,
    ];
    if (!(await ask({ title, body, yes: "Give the order" }))) return [];
    return [this.#order, ...(this.#advance.checked ? [`${this.#leader.id} advance`] : [])];
  }

  get #joined() {
    return [...this.#partners].flatMap(([unit, box]) => (box.checked ? unit : []));
  }

  /** @returns {Attack} */
  get #attack() {
    const breakOff =
      this.#breakOff.checkValidity() && !this.#breakOff.disabled && !this.#isLanding ? Number(this.#breakOff.value) : 0;
    return { ...this.#plain, with: this.#joined.map(({ id }) => id), breakOff, land: this.#land.value };
  }

  get #order() {
    return this.#isLanding ? this.#landing : attackLine(this.#ui.game, this.#attack);
  }

  /** It may be aboard only by the draft. */
  get #isPassenger() {
    return read(this.#ui.game, this.#landing).verb === "unload";
  }

  /** A passenger that nobody joins is landed by its carrier's order, which has no choices. */
  get #isLanding() {
    return this.#isPassenger && this.#joined.length === 0;
  }

  #partnerList() {
    const { game } = this.#ui;
    const boxes = [...this.#partners.values()];
    const all = h("input", { type: "checkbox", oninput: () => boxes.forEach((box) => (box.checked = all.checked)) });
    const entries = [...this.#partners].map(([unit, box]) => {
      const where = unit.aboard ? `aboard ${game.unitName(unit.aboard)}` : `at ${game.placeName(unit.at)}`;
      const about = h("span", { class: "muted" }, `· ${troops(unit.troops)} ${where}`);
      return h("label", {}, box, h("span", {}, unitName(unit), " ", about));
    });
    return h(
      "fieldset",
      { oninput: () => (all.checked = boxes.every((box) => box.checked)) },
      h("legend", {}, `Join ${unitName(this.#leader)}`),
      entries,
      boxes.length > 1 && h("label", {}, all, "All of them"),
    );
  }

  /**
   * Lists where the aircraft among some units can land, and gives those units.
   * @param {T.Unit[]} units
   */
  async #listBases(units) {
    const { game } = this.#ui;
    for (const unit of units.filter((unit) => !this.#bases.has(unit))) {
      this.#bases.set(unit, await basesOf(game, unit, this.#plain.at));
    }
    const [places, chosen] = [new Set(units.flatMap((unit) => this.#bases.get(unit) ?? [])), this.#land.value];
    const options = [...places].map((value) => h("option", { value }, game.placeName(value)));
    options.sort((one, other) => one.text.localeCompare(other.text));
    fill(this.#land, h("option", { value: "" }, "their base, or the nearest"), options);
    this.#land.value = places.has(chosen) ? chosen : "";
    this.#landLabel.hidden = places.size === 0;
    return units.filter((unit) => this.#bases.get(unit)?.length);
  }

  async #weigh() {
    const [{ game }, units] = [this.#ui, [this.#leader, ...this.#joined]];
    const fliers = await this.#listBases(units);
    const [attack, order] = [this.#attack, this.#order];
    const [odds, trial] = await Promise.all([
      oddsOf(game, order, { unit: attack.unit, at: attack.at, with: attack.with, breakOff: attack.breakOff }),
      this.#isLanding ? undefined : tryAttack(game, attack),
    ]);
    if (odds)
      this.#breakOff.disabled = this.#breakOffLabel.hidden =
        this.#isLanding || !IN_ROUNDS.includes(odds.sheet?.resolver ?? "");
    this.#breakOff.max = String(units.reduce((sum, unit) => sum + size(unit), 0));

    const [headline, ...details] = odds ? oddsInWords(odds) : [];
    const { message, warnings = [] } = trial?.verdict ?? {};
    const troubles = trial?.isLegal === false ? [message] : warnings;
    const landings = fliers.map(
      (unit) => `${unitName(unit)} lands at ${game.placeName(trial?.ends.get(unit.id) ?? unit.at)}.`,
    );
    fill(
      this.#odds,
      headline && h("p", { class: "chance" }, headline),
      details.map((line) => h("p", {}, line)),
      troubles.map((trouble) => h("p", { class: "bad" }, trouble)),
      troubles.length === 0 && landings.length > 0 && h("p", {}, landings.join(" ")),
      odds?.sheet && sides(game, odds.sheet, { isFought: false }),
      h("p", { class: "muted" }, "Order: ", h("code", {}, order)),
    );
  }
}
