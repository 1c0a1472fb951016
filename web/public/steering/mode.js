/** Movement mode: beginning and ending a move, and what each command does to it. */

/** @import { Table } from "../core/table.js" */
/** @import { Bindings, Name } from "./commands.js" */
/** @import { Result } from "./march.js" */
/** @import { Selector } from "./selector.js" */

import { ask, h } from "../core/dom.js";
import { explain, notify } from "../core/notices.js";
import { COMMANDS, DIRECTIONS } from "./commands.js";
import { troopListing } from "./facts.js";
import { Helm } from "./helm.js";
import { help, rebind } from "./help.js";
import { cited, March } from "./march.js";
import { paint } from "./paint.js";
import { chooseRelocation, relocations } from "./selector.js";
import { CORNERS, Slots } from "./slots.js";

export const MODE = "steering";
const [OPEN, CLOSED, HERE] = ["#6fc7e8", "#ff9a76", "#e6b450"];

/** @param {string} risk */
function dare(risk) {
  // The focus starts on the text, so that a second press of the space bar does not lose the unit.
  const body = h("p", { tabindex: -1, autofocus: true }, risk);
  return ask({ title: "Lose the unit?", body, yes: "Do it anyway" });
}

export class Mode {
  /** @type {March | Selector | undefined} */
  move;

  #table;
  #bindings;
  #slots;
  #helm;
  #canvas = h("canvas", { class: "steering-sheet", "aria-hidden": "true" });
  /** @type {Name[]} The command that is being carried out, and those typed ahead of it. */
  #queue = [];
  #isInforming = false;
  /** @type {string | undefined} */
  #pointedAt;
  #hasWarned = false;

  /**
   * @param {Table} table
   * @param {Bindings} bindings
   */
  constructor(table, bindings) {
    const { game, map } = table;
    this.#table = table;
    this.#bindings = bindings;
    this.#slots = new Slots(game);
    this.#helm = new Helm(table, bindings, (name) => this.press(name));

    map.on("view", () => this.#paint());
    map.on("hover", ({ place }) => this.#point(place));
    map.on("pick", ({ place }) => this.#point(place));
    game.on("places", () => this.#paint());
    game.on("world", () => this.#catchUp());
    game.on("turn", () => this.#leave({ says: "The turn is over, and so is the move." }));
    game.on("status", () => game.hindrance && this.#leave({ says: game.hindrance }));
    table.on("tab", () => this.move && this.run("move-quit"));
    table.on("select", () => {
      const unit = this.move instanceof March ? this.move.unit : "";
      if (game.units.has(unit) && table.selected.unit !== unit) this.run("move-quit");
    });
  }

  /**
   * Whether a command's key is ours now. While commands wait, there is no telling where they will leave the mode.
   * @param {Name} name
   */
  takes(name) {
    if (this.#table.mode && this.#table.mode !== MODE) return false;
    return this.#queue.length > 0 || this.#fits(name);
  }

  /**
   * Runs a button's command, and gives the keys back to the map.
   * @param {Name} name
   */
  press(name) {
    this.#table.map.element.focus();
    if (this.takes(name)) this.run(name);
  }

  /**
   * Carries out a command once those before it are done.
   * @param {Name} name
   */
  async run(name) {
    if (this.#queue.push(name) > 1) return;
    for (; this.#queue.length > 0 && !this.#table.closed.aborted; this.#queue.shift()) {
      const [[next], { outbox }] = [this.#queue, this.#table.game];
      const { setbacks } = outbox;
      try {
        if (this.#fits(next)) await (this.move ? this.#inside(next, this.move) : this.#outside(next));
      } catch (error) {
        this.#queue.length = 1;
        notify(explain(error), "error");
        if (next === "move-quit") this.#leave({});
      }
      if (outbox.setbacks !== setbacks) this.#queue.length = 1;
      this.#draw();
    }
  }

  /** @param {Name} name */
  #fits(name) {
    return Boolean(COMMANDS[name].outside) === !this.move;
  }

  /**
   * Waits for a dialog. Keys that were typed before it could be seen are dropped.
   * @template T
   * @param {Promise<T>} dialog
   */
  async #answer(dialog) {
    this.#queue.length = 1;
    const answer = await dialog;
    this.#table.map.element.focus();
    return answer;
  }

  /** @param {Name} name */
  async #outside(name) {
    const { game, selected } = this.#table;
    if (name === "pick-next" || name === "pick-previous") return this.#pick(name === "pick-next" ? 1 : -1);
    if (game.hindrance) return notify(game.hindrance);
    const unit = game.units.get(selected.unit ?? "");
    const own = unit?.faction === game.faction ? unit : undefined;
    if (name === "relocate") return this.#relocate(unit?.at ?? selected.place, own?.id);
    if (!own) return notify("Pick one of your units first.");

    const march = new March(this.#table, own, (risk) => this.#answer(dare(risk)));
    await march.look(this.#slots.needsReach);
    const immobile = march.steps.find(({ reason }) => reason === "IMMOBILE");
    if (immobile) return notify(cited({ ...immobile, message: `The status of ${march.title} does not let it move.` }));
    if (march.isSpent) return notify(`${march.title} has no movement left in this turn.`);
    const warning = `Steps are final: none can be taken back.${march.isOneMove ? "" : " Each is a move of its own."}`;
    this.#enter(march, this.#hasWarned ? "" : warning);
    this.#hasWarned = true;
  }

  /** @param {1 | -1} by */
  #pick(by) {
    const { game, map, selected } = this.#table;
    const own = [...game.units.values()].filter(({ faction }) => faction === game.faction);
    own.sort((one, other) => one.id.localeCompare(other.id, "en", { numeric: true }));
    const now = own.findIndex(({ id }) => id === selected.unit);
    const unit = own.at((now < 0 ? Math.min(by, 0) : now + by) % own.length);
    if (!unit) return notify("You have no units.");
    map.cursor = unit.at;
    map.reveal(unit.at);
    this.#table.select({ unit: unit.id, place: unit.at });
  }

  /**
   * @param {string | undefined} place
   * @param {string | undefined} unit
   */
  async #relocate(place, unit) {
    if (!place) return notify("Pick a unit or a place first.");
    const actions = await relocations(this.#table, place, unit);
    if (actions.length === 0) return notify(`Nothing can be teleported or moved from ${place} now.`);
    const selector = await this.#answer(chooseRelocation(this.#table, place, actions));
    if (selector)
      this.#enter(selector, "Steer to one of the outlined places. Done gives the order, and Quit does not.");
  }

  /**
   * @param {Name} name
   * @param {March | Selector} move
   */
  async #inside(name, move) {
    const [{ game, map }, slots, direction] = [this.#table, this.#slots, DIRECTIONS.get(name)];
    if (direction) return this.#step(move, direction);
    const restyle = async (/** @type {Promise<void>} */ dialog) => {
      await this.#answer(dialog);
      await this.#look();
    };
    switch (name) {
      case "move-exit":
        return this.#report(await move.exit());
      case "move-quit":
        return this.#report(await move.quit());
      case "move-help":
        return this.#answer(help(this.#bindings));
      case "options":
        return this.#answer(rebind(this.#bindings));
      case "troop-listing":
        return this.#helm.say({ says: troopListing(game, move.at) });
      case "toggle-infomode":
        return (this.#isInforming = !this.#isInforming);
      case "recenter-map":
        return map.centre(move.at);
      case "redraw-screen":
        this.#helm.say({});
        map.redraw();
        return this.#look();
      case "shift-focus":
      case "shift-focus-back":
        slots.shift(name === "shift-focus" ? 1 : -1);
        return this.#helm.say({ says: `The focus is on the ${CORNERS[slots.focus].toLowerCase()} slot.` });
      case "adjust-display":
        return restyle(slots.adjust());
      case "customize-display":
        return restyle(slots.customize());
      case "highlight-current":
        return restyle(slots.highlight([slots.focus]));
      case "highlight-all":
        return restyle(slots.highlight([0, 1, 2, 3]));
      case "highlight-horizontal":
        return restyle(slots.highlight([slots.focus, slots.focus ^ 1]));
      case "highlight-vertical":
        return restyle(slots.highlight([slots.focus, slots.focus ^ 2]));
      case "highlight-upleft-lowright":
        return restyle(slots.highlight([0, 3]));
      case "highlight-upright-lowleft":
        return restyle(slots.highlight([1, 2]));
    }
  }

  /**
   * @param {March | Selector} move
   * @param {string} direction
   */
  async #step(move, direction) {
    const { game, map } = this.#table;
    if (!game.rules.geometry?.directions.some(({ word }) => word === direction)) {
      return this.#report({ says: "This board has no such direction.", isBad: true });
    }
    const result = await move.step(direction);
    if (!result.isOver) await this.#look();
    this.#pointedAt = undefined;
    map.cursor = move.at;
    this.#follow(move.at);
    if (move instanceof March && move.isSpent) {
      return this.#leave({ says: `${result.says ?? ""} ${move.title} has no movement left.`.trim() });
    }
    this.#report(result);
  }

  /**
   * Keeps a place and its neighbours in view, and clear of the overlay.
   * @param {string} place
   */
  #follow(place) {
    const { map } = this.#table;
    const [frame, overlay] = [map.element.getBoundingClientRect(), this.#helm.element.getBoundingClientRect()];
    const floor = Math.min(frame.bottom, overlay.top) - frame.top;
    const points = [place, ...map.neighbours(place)].map((near) => map.pointOf(near));
    if (points.some(({ x, y }) => x < 0 || x > frame.width || y < 0 || y > floor)) map.centre(place);
  }

  /** @param {Result} result */
  #report(result) {
    if (result.isOver) this.#leave(result);
    else this.#helm.say(result);
  }

  async #look() {
    if (this.move instanceof March) await this.move.look(this.#slots.needsReach);
  }

  /** Others move too, and may open or close a way. */
  async #catchUp() {
    const { move } = this;
    if (move instanceof March && !this.#table.game.units.has(move.unit))
      this.#leave({ says: `${move.title} is gone.` });
    // A step looks for itself. A failure here is met again, and shown, at the next one.
    if (!DIRECTIONS.has(this.#queue[0])) await this.#look().catch(() => undefined);
    this.#draw();
  }

  /** @param {string | undefined} place */
  #point(place) {
    this.#pointedAt = place;
    if (this.#isInforming) this.#draw();
  }

  /**
   * @param {March | Selector} move
   * @param {string} says
   */
  #enter(move, says) {
    const table = this.#table;
    if (table.mode) return;
    [this.move, table.mode, this.#pointedAt] = [move, MODE, undefined];
    // The sheet lies on the map's own canvas, under its controls.
    table.map.element.querySelector("canvas")?.after(this.#canvas);
    table.map.element.append(this.#helm.element);
    // So that the other parts take their marks off the map.
    table.select(move instanceof March ? { unit: move.unit, place: move.at } : table.selected);
    this.#helm.say({ says });
    this.#draw();
    table.map.cursor = move.at;
    this.#follow(move.at);
  }

  /** @param {Result} result */
  #leave({ says, isBad }) {
    const [table, move] = [this.#table, this.move];
    if (!move) return;
    this.move = undefined;
    if (table.mode === MODE) table.mode = undefined;
    if (this.#helm.element.contains(document.activeElement)) table.map.element.focus();
    this.#canvas.remove();
    this.#helm.element.remove();
    table.map.setLayer(MODE, undefined);
    const isSelected = move instanceof March && table.selected.unit === move.unit;
    table.select(isSelected ? { unit: move.unit, place: move.at } : table.selected);
    if (says) notify(says, isBad ? "error" : "news");
  }

  #draw() {
    const { move } = this;
    if (!move) return;
    this.#helm.draw(move, this.#slots, this.#isInforming ? (this.#pointedAt ?? move.at) : undefined);
    const steps = move instanceof March ? move.steps : [];
    const open = steps.filter(({ reason }) => !reason);
    const targets = move instanceof March ? open.map(({ place }) => place) : [...move.targets];
    this.#table.map.setLayer(MODE, {
      hatches: new Map(steps.filter(({ reason }) => reason).map(({ place }) => [place, CLOSED])),
      outlines: new Map(targets.map((place) => [place, OPEN])).set(move.at, HERE),
    });
    this.#paint();
  }

  #paint() {
    if (this.move) paint(this.#canvas, this.#table, this.#slots, this.move);
  }
}
