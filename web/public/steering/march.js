/** A unit that is steered a step at a time. Every step is an order, and is final. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { unitName } from "../core/words.js";
import { foresee, nearsEnemy, prospects } from "../page/odds.js";

/** @typedef {{says?: string, isBad?: boolean, isOver?: boolean}} Result What a command has come to. */
/** @typedef {{title: string, says: string, yes: string}} Risk A question before a step. */

/** @type {Record<string, string>} */
const OPPOSITE = { n: "s", e: "w", s: "n", w: "e" };

/** @param {Pick<T.Verdict, "message" | "rule">} refusal */
export const cited = ({ message = "", rule }) => (rule ? `${message} (${rule})` : message);

export class March {
  /** @type {T.Step[]} */
  steps = [];
  /** @type {Map<string, number>} What it costs to get to each place within reach. */
  reach = new Map();
  percentLeft = 0;
  /** @type {number | undefined} */
  ordersLeft;

  #ui;
  #confirm;
  #requests = 0;
  #hasMoved = false;

  /**
   * @param {GameUi} ui
   * @param {T.Unit} unit
   * @param {(risk: Risk) => Promise<boolean>} confirm
   */
  constructor(ui, unit, confirm) {
    this.#ui = ui;
    this.#confirm = confirm;
    this.unit = unit.id;
    this.at = unit.at;
    this.title = unitName(unit);
    /** Whether the steps make one move. If not, each is a move of its own. */
    this.isOneMove = ui.game.rules.orders.includes("steer");
  }

  get isSpent() {
    return this.percentLeft === 0 && this.steps.every((step) => step.reason);
  }

  /**
   * Asks what the unit has left, and what its neighbours cost.
   * @param {boolean} withReach
   */
  async refresh(withReach) {
    const [{ game, map }, request, { unit }] = [this.#ui, ++this.#requests, this];
    const [{ percentLeft = 0, steps = [], ordersLeft }, { places = [] }] = await Promise.all([
      game.api.call("MovementService/GetSteps", { unit }),
      withReach ? game.api.call("MovementService/GetReach", { unit }) : { places: [] },
    ]);
    if (request !== this.#requests) return;
    [this.percentLeft, this.steps, this.ordersLeft] = [percentLeft, steps, ordersLeft];
    this.reach = new Map(places.map(({ place, cost = 0 }) => [place, cost]));
    // The stream may be some steps behind, so the unit's place is taken from the same answer as its neighbours.
    const [first] = this.steps;
    if (first)
      this.at =
        map.neighbour(
          first.place,
          first.direction.replace(/./g, (way) => OPPOSITE[way]),
        ) ?? this.at;
  }

  /**
   * @param {string} direction
   * @returns {Promise<Result>}
   */
  async step(direction) {
    const order = `${this.isOneMove ? "steer" : "go"} ${direction}`;
    if (!(await this.#daresBattle(order, direction))) return {};
    const { verdict, isFatal } = await this.#giveOrder(order);
    if (verdict.outcome === "OUTCOME_REFUSED") return this.#refused(verdict);
    this.#hasMoved = true;
    this.at = verdict.endsAt ?? this.at;
    return { says: verdict.reason && cited(verdict), isBad: Boolean(verdict.reason), isOver: isFatal };
  }

  /** @returns {Promise<Result>} */
  async exit() {
    // A unit may still be steered from before a reload, unless it has a standing order, which is to be kept.
    const isUntouched = !this.#hasMoved && this.#ui.game.units.get(this.unit)?.standing;
    if (!this.isOneMove || isUntouched) return { isOver: true };
    const { verdict } = await this.#giveOrder("stop");
    if (verdict.outcome !== "OUTCOME_REFUSED") return { isOver: true };
    return { ...this.#refused(verdict), isOver: verdict.reason !== "FATAL" };
  }

  /** Steps cannot be taken back, so this is the same as `exit`. */
  quit() {
    return this.exit();
  }

  /**
   * Shows the odds of a step that would end in a battle, and says whether it is to be taken.
   * @param {string} order
   * @param {string} direction
   */
  async #daresBattle(order, direction) {
    const { game, map } = this.#ui;
    const [unit, to] = [game.units.get(this.unit), map.neighbour(this.at, direction)];
    if (!unit || !to || !nearsEnemy(this.#ui, unit, to)) return true;
    const { battles } = await foresee(game, `${this.unit} ${order}`);
    const says = prospects(game, battles).join(" ");
    return !says || this.#confirm({ title: "Step into a battle?", says, yes: "Take the step" });
  }

  /** @param {T.Verdict} verdict */
  #refused(verdict) {
    const says = verdict.reason === "FATAL" ? `${this.title} would not survive that. Steer it to safety.` : undefined;
    return { says: cited({ ...verdict, message: says ?? verdict.message }), isBad: true };
  }

  /** @param {string} order */
  async #giveOrder(order) {
    /** @type {(line: string) => Promise<T.Verdict>} */
    const giveOrder = async (line) =>
      (await this.#ui.giveOrder(`${this.unit} ${line}`)) ?? { outcome: "OUTCOME_REFUSED" };
    const verdict = await giveOrder(order);
    const says = cited({ message: `${this.title} would not survive this, and would be lost.`, rule: verdict.rule });
    const risk = { title: "Lose the unit?", says, yes: "Do it anyway" };
    const isFatal = verdict.reason === "FATAL" && verdict.outcome === "OUTCOME_REFUSED" && (await this.#confirm(risk));
    return { verdict: isFatal ? await giveOrder(`${order} anyway`) : verdict, isFatal };
  }
}
