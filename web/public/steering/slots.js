/** The four slots of each place, in its corners: what they show, and the dialogs that change that. */

/** @import { Game } from "../core/game.js" */

import { ask, h } from "../core/dom.js";
import { displays, highlights, valueWords } from "./styles.js";

/** A slot's number has 1 for the right and 2 for the lower row. */
export const CORNERS = ["Upper left", "Upper right", "Lower left", "Lower right"];
const CLOCKWISE = [0, 1, 3, 2];

/**
 * @param {Map<string, {name: string}>} choices
 * @param {string | undefined} chosen
 * @param {string} label
 * @param {boolean} autofocus
 */
function menu(choices, chosen, label, autofocus) {
  const options = [...choices].map(([value, { name }]) => h("option", { value, selected: value === chosen }, name));
  return h("select", { "aria-label": label, autofocus }, options);
}

export class Slots {
  displays = CORNERS.map(() => "none");
  highlights = CORNERS.map(() => "none");
  focus = 0;

  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
  }

  get needsReach() {
    return this.displays.includes("cost") || this.highlights.includes("reach");
  }

  /** What each slot shows, and what it is highlighted for. */
  get styles() {
    const [shown, lit] = [displays(this.#game), highlights(this.#game)];
    return CORNERS.map((corner, slot) => ({
      corner,
      display: this.displays[slot] === "none" ? undefined : shown.get(this.displays[slot]),
      highlight: this.highlights[slot] === "none" ? undefined : lit.get(this.highlights[slot]),
    }));
  }

  /** @param {1 | -1} by */
  shift(by) {
    this.focus = CLOCKWISE[(CLOCKWISE.indexOf(this.focus) + by + 4) % 4];
  }

  /** Fills all four slots at once. */
  async adjust() {
    const values = valueWords(this.#game).map((word) => `value ${word}`);
    const sets = new Map([
      ["plain", { name: "Plain", slots: /** @type {string[]} */ ([]) }],
      ["movement", { name: "Movement", slots: ["ground", "cost"] }],
      ["terrain", { name: "Terrain", slots: ["ground", "cover"] }],
      ["forces", { name: "Forces", slots: ["own", "foreign", "owner"] }],
      ["holdings", { name: "Holdings", slots: ["owner", ...values] }],
    ]);
    const filled = (/** @type {string} */ id) => CORNERS.map((_, slot) => sets.get(id)?.slots[slot] ?? "none");
    const now = [...sets.keys()].find((id) => String(filled(id)) === String(this.displays));
    const choice = menu(sets, now, "Display", true);
    if (await ask({ title: "Choose a display", body: choice })) this.displays = filled(choice.value);
  }

  async customize() {
    const [shown, lit] = [displays(this.#game), highlights(this.#game)];
    const rows = CORNERS.map((corner, slot) => ({
      corner,
      display: menu(shown, this.displays[slot], `${corner} shows`, slot === this.focus),
      highlight: menu(lit, this.highlights[slot], `${corner} highlights`, false),
    }));
    const body = [
      h(
        "table",
        { class: "steering-choices" },
        h("tr", {}, h("th", {}, "Slot"), h("th", {}, "Shows"), h("th", {}, "Highlights")),
        rows.map((row) => h("tr", {}, h("th", {}, row.corner), h("td", {}, row.display), h("td", {}, row.highlight))),
      ),
      h("p", { class: "muted" }, "The movement cost is that of the cheapest way there, in points."),
    ];
    if (!(await ask({ title: "Slots", body }))) return;
    this.displays = rows.map(({ display }) => display.value);
    this.highlights = rows.map(({ highlight }) => highlight.value);
  }

  /** @param {number[]} slots */
  async highlight(slots) {
    const choice = menu(highlights(this.#game), this.highlights[slots[0]], "Highlight", true);
    const body = [h("p", {}, slots.map((slot) => CORNERS[slot]).join(", ")), choice];
    if (await ask({ title: "Highlight", body })) slots.forEach((slot) => (this.highlights[slot] = choice.value));
  }
}
