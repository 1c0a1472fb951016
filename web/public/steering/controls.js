/** The controls of movement mode: what is left, a pad of directions with their costs, and the other commands. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Bindings, Name } from "./commands.js" */
/** @import { Result } from "./march.js" */
/** @import { Selector } from "./selector.js" */
/** @import { Slots } from "./slots.js" */

import { fill, h } from "../core/dom.js";
import { counted, points } from "../core/words.js";
import { COMMANDS, DIRECTIONS } from "./commands.js";
import { information } from "./facts.js";
import { cited, March } from "./march.js";

/** @type {Record<string, string>} */
const ARROWS = { n: "↑", ne: "↗", e: "→", se: "↘", s: "↓", sw: "↙", w: "←", nw: "↖" };

/** @type {[Name, string][]} */
const BUTTONS = [
  ["move-quit", "Quit"],
  ["troop-listing", "Troops"],
  ["toggle-infomode", "Info"],
  ["recenter-map", "Centre"],
  ["adjust-display", "Display"],
  ["customize-display", "Slots"],
  ["options", "Keys"],
  ["move-help", "Help"],
];

export const percent = (figure = 0) => `${Math.round(figure)}%`;

/**
 * A step's cost or why it is closed, in short and in full.
 * @param {T.Step | undefined} step
 */
function stepCost(step) {
  if (!step) return ["", "the map ends there"];
  const reason = step.reason?.replaceAll("_", " ").toLowerCase();
  if (reason) return [reason, `${reason}. ${cited(step)}`];
  return [percent(step.percent), `${percent(step.percent)}, cost ${points(step.cost)}`];
}

export class Controls {
  #ui;
  #bindings;
  #run;
  #head = h("div", { class: "steering-head" });
  #pad = h("div", { class: "steering-pad" });
  #says = h("p", { class: "steering-says", role: "status" });
  #facts = h("div", { role: "group", "aria-label": "Information" });
  #slots = h("ul", { class: "steering-slots", "aria-label": "Slots" });
  #buttons = h("div", { class: "steering-buttons" });

  element = h(
    "section",
    { class: "steering", "aria-label": "Movement mode" },
    this.#pad,
    h(
      "div",
      { class: "steering-text", tabindex: 0, role: "group", "aria-label": "The move" },
      this.#head,
      this.#says,
      this.#facts,
      this.#slots,
    ),
    this.#buttons,
  );

  /**
   * @param {GameUi} ui
   * @param {Bindings} bindings
   * @param {(name: Name) => void} run
   */
  constructor(ui, bindings, run) {
    this.#ui = ui;
    this.#bindings = bindings;
    this.#run = run;
  }

  /** @param {Result} result */
  say({ says = "", isBad = false }) {
    this.#says.textContent = says;
    this.#says.classList.toggle("bad", isBad);
  }

  /**
   * @param {March | Selector} move
   * @param {Slots} slots
   * @param {string | undefined} examined The place that information mode tells of.
   */
  draw(move, slots, examined) {
    fill(this.#head, h("strong", {}, move.title), move instanceof March && this.#left(move));
    fill(this.#pad, this.#directions(move), this.#button("move-exit", { class: "primary" }, "Done"));
    fill(this.#facts, examined && information(this.#ui.game, examined));
    const pressed = (/** @type {Name} */ name) => name === "toggle-infomode" && String(Boolean(examined));
    fill(
      this.#buttons,
      BUTTONS.map(([name, label]) => this.#button(name, { "aria-pressed": pressed(name) }, label)),
    );

    const { styles, focus } = slots;
    this.#slots.hidden = focus === 0 && !styles.some(({ display, highlight }) => display || highlight);
    const legend = styles.map(({ corner, display, highlight }, slot) => {
      const attributes = { title: corner, "aria-current": slot === focus && "true" };
      return h("li", attributes, display?.name ?? "–", highlight && [" ", h("mark", {}, highlight.name)]);
    });
    fill(this.#slots, legend);
  }

  /** @param {March} march */
  #left({ at, percentLeft, ordersLeft }) {
    const orders = ordersLeft === undefined ? "" : `, ${counted(ordersLeft, "order")}`;
    return [
      h("span", { "aria-live": "polite" }, `At ${at} with ${percent(percentLeft)}${orders} left`),
      h("meter", { max: 100, value: percentLeft, "aria-label": "Movement left" }),
    ];
  }

  /** @param {March | Selector} move */
  #directions(move) {
    const words = this.#ui.game.rules.geometry?.directions.map(({ word }) => word) ?? [];
    const ways = [...DIRECTIONS].filter(([, word]) => words.includes(word));
    return ways.map(([name, word]) => {
      const step = move instanceof March ? move.steps.find(({ direction }) => direction === word) : undefined;
      const [short, full] = move instanceof March ? stepCost(step) : [];
      const label = full ? `${COMMANDS[name].says}: ${full}` : COMMANDS[name].says;
      // A closed way can still be pressed, to hear why it is closed.
      const attributes = { class: step?.reason && "closed", "aria-label": label, title: label, "data-repeats": true };
      const button = this.#button(
        name,
        attributes,
        h("span", { "aria-hidden": "true" }, ARROWS[word]),
        h("small", {}, short),
      );
      button.style.gridArea = word;
      return button;
    });
  }

  /**
   * @param {Name} name
   * @param {Record<string, string | boolean | undefined>} attributes
   * @param {...(Node | string)} content
   */
  #button(name, attributes, ...content) {
    const title = `${COMMANDS[name].says} (${this.#bindings.keys(name).join(" or ") || "no key"})`;
    return h("button", { title, "data-key": name, onclick: () => this.#run(name), ...attributes }, content);
  }
}
