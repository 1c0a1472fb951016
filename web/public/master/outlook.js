/** Showing on the map a world that is not published: what a turn under review leaves, or what a trial would. */

/** @import * as T from "#api" */
/** @import { Scene } from "../core/game.js" */
/** @import { GameUi } from "../page/ui.js" */

import { fill, h } from "../core/dom.js";
import { button } from "./forms.js";

/** @typedef {Pick<T.Received<"ReviewTurnResponse">, "turn" | "hash" | "changes" | "places" | "battles">} Difference */
/** @typedef {"before" | "after" | "trial"} Side */

/** More arrows than this would hide the map. */
const MOST_ARROWS = 2000;

/**
 * @param {Scene} scene
 * @param {Difference} difference
 * @returns {Scene}
 */
function sceneAfter(scene, { changes = [], places: changed = [] }) {
  const [places, units, factions] = [new Map(scene.places), new Map(scene.units), new Map(scene.factions)];
  for (const { unit, faction } of changes) {
    if (unit?.after) units.set(unit.after.id, unit.after);
    else if (unit?.before) units.delete(unit.before.id);
    if (faction?.after) factions.set(faction.after.id, faction.after);
  }
  changed.forEach((place) => places.set(place.id, place));
  return { places, units, factions };
}

export class Outlook {
  #ui;
  /** @type {Difference | undefined} From the published world. */
  #review;
  /** @type {Difference | undefined} From the world as the turn left it. */
  #trial;
  /** @type {Side} */
  #side = "before";
  #caption = h("strong", { "aria-live": "polite" });
  #buttons = h("div", { class: "row", "data-repeats": true });
  #banner = h(
    "div",
    { class: "outlook row", role: "group", "aria-label": "What the map shows" },
    this.#caption,
    this.#buttons,
  );

  /** @param {GameUi} ui */
  constructor(ui) {
    this.#ui = ui;
    ui.on("tab", () => this.#showLatest());
    ui.map.on("cancel", () => this.#show("before"));
    const refresh = () => this.#side !== "before" && this.#show(this.#side);
    ui.game.on("places", refresh);
    ui.game.on("world", refresh);
  }

  /** @param {Difference | undefined} played The turn under review, if there is one. */
  review(played) {
    if (played?.hash === this.#review?.hash) return;
    [this.#review, this.#trial] = [played, undefined];
    this.#showLatest();
  }

  /** @param {Difference | undefined} tried The re-run that has been tried, while it holds. */
  trial(tried) {
    if (tried === this.#trial) return;
    this.#trial = tried;
    this.#showLatest();
  }

  #showLatest() {
    // The other tabs describe the published world.
    if (this.#ui.tab !== "campaign") this.#show("before");
    else this.#show(this.#trial ? "trial" : this.#review ? "after" : "before");
  }

  /** @param {Side} side */
  #show(side) {
    const ui = this.#ui;
    const steps = { before: [], after: [this.#review], trial: [this.#review, this.#trial] }[side].flatMap(
      (step) => step ?? [],
    );
    if (side !== "before" && this.#side === "before") ui.select({});
    // While the map shows another world, a click must not select a unit of the published one.
    if (side !== "before") ui.mode = "outlook";
    else if (ui.mode === "outlook") ui.mode = undefined;
    this.#side = side;
    ui.map.show(steps.length > 0 ? steps.reduce(sceneAfter, /** @type {Scene} */ (ui.game)) : undefined);
    ui.map.setLayer("outlook", steps.length > 0 ? this.#marks(steps[steps.length - 1]) : undefined);
    ui.map.element.classList.toggle("unpublished", side !== "before");
    this.#drawBanner();
  }

  /** Where battles were fought, and an arrow to each unit from where it stood. @param {Difference} difference */
  #marks({ changes = [], battles = [] }) {
    const arrows = changes.flatMap(({ unit: { before, after } = {} }) =>
      before && after && before.at !== after.at && !after.aboard
        ? { places: [before.at, after.at], colour: this.#ui.map.colourOf(after.faction).colour, dashed: true }
        : [],
    );
    return { arrows: arrows.length > MOST_ARROWS ? [] : arrows, battles: battles.map(({ at }) => at) };
  }

  #drawBanner() {
    const [review, trial] = [this.#review, this.#trial];
    if (!review && !trial) return this.#banner.remove();
    const { turn } = review ?? trial ?? {};
    /** @type {[Side, string, string, unknown][]} Each with its button, its caption, and whether there is such a world. */
    const sides = [
      ["before", review ? "Before" : "Now", review ? "The published world" : "The world as it is", true],
      ["after", "After", `After turn ${turn}: not published`, review],
      ["trial", "Trial", `Turn ${turn}, only tried`, trial],
    ];
    const buttons = sides.flatMap(([side, label, caption, exists]) => {
      if (side === this.#side) this.#caption.textContent = caption;
      return exists ? button(label, () => this.#show(side), { "aria-pressed": String(side === this.#side) }) : [];
    });
    fill(this.#buttons, buttons);
    if (!this.#banner.parentElement) this.#ui.map.element.append(this.#banner);
  }
}
