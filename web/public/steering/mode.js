/** Movement mode: beginning and ending a move, and what each command does to it. */

/** @import { GameUi } from "../page/ui.js" */
/** @import { Bindings, Name } from "./commands.js" */
/** @import { Result } from "./march.js" */
/** @import { Selector } from "./selector.js" */

import { ask, h } from "../core/dom.js";
import { complain, notify } from "../core/notices.js";
import { COMMANDS, DIRECTIONS } from "./commands.js";
import { Controls } from "./controls.js";
import { troopListing } from "./facts.js";
import { help, rebind } from "./help.js";
import { cited, March } from "./march.js";
import { paint } from "./paint.js";
import { chooseRelocation, relocations } from "./selector.js";
import { CORNERS, Slots } from "./slots.js";

export const MODE = "steering";
const [OPEN, CLOSED, HERE] = ["#6fc7e8", "#ff9a76", "#e6b450"];

/** @param {import("./march.js").Risk} risk */
function confirmRisk({ title, says, yes }) {
  // The focus starts on the text, so that a second press of the space bar does not take the risk.
  return ask({ title, body: h("p", { tabindex: -1, autofocus: true }, says), yes });
}

export class Mode {
  /** @type {March | Selector | undefined} */
  move;

  #ui;
  #bindings;
  #slots;
  #controls;
  #canvas = h("canvas", { class: "steering-canvas", "aria-hidden": "true" });
  /** @type {Name[]} The command that is being carried out, and those typed ahead of it. */
  #queue = [];
  #isInforming = false;
  /** @type {string | undefined} */
  #pointedAt;
  #hasWarned = false;

  /**
   * @param {GameUi} ui
   * @param {Bindings} bindings
   */
  constructor(ui, bindings) {
    const { game, map } = ui;
    this.#ui = ui;
    this.#bindings = bindings;
    this.#slots = new Slots(game);
    this.#controls = new Controls(ui, bindings, (name) => this.press(name));

    map.on("view", () => this.#paint());
    map.on("hover", ({ place }) => this.#point(place));
    map.on("pick", ({ place }) => this.#point(place));
    game.on("places", () => this.#paint());
    game.on("world", () => this.#catchUp());
    game.on("turn", () => this.#leave({ says: "The turn is over, and so is the move." }));
    game.on("status", () => game.blockedReason && this.#leave({ says: game.blockedReason }));
    ui.on("tab", () => this.move && this.run("move-quit"));
    ui.on("select", () => {
      const unit = this.move instanceof March ? this.move.unit : "";
      if (game.units.has(unit) && ui.selected.unit !== unit) this.run("move-quit");
    });
  }

  /**
   * Whether a command's key is ours now. While commands wait, there is no telling where they will leave the mode.
   * @param {Name} name
   */
  takes(name) {
    if (this.#ui.mode && this.#ui.mode !== MODE) return false;
    return this.#queue.length > 0 || this.#fits(name);
  }

  /**
   * Runs a button's command, and gives the keys back to the map.
   * @param {Name} name
   */
  press(name) {
    this.#ui.map.element.focus();
    if (this.takes(name)) this.run(name);
  }

  /**
   * Carries out a command once those before it are done.
   * @param {Name} name
   */
  async run(name) {
    if (this.#queue.push(name) > 1) return;
    for (; this.#queue.length > 0 && !this.#ui.closed.aborted; this.#queue.shift()) {
      const [[next], { outbox }] = [this.#queue, this.#ui.game];
      const { retriedChanges } = outbox;
      try {
        if (this.#fits(next)) await (this.move ? this.#inside(next, this.move) : this.#outside(next));
      } catch (error) {
        this.#queue.length = 1;
        complain(error);
        if (next === "move-quit") this.#leave({});
      }
      if (outbox.retriedChanges !== retriedChanges) this.#queue.length = 1;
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
    this.#ui.map.element.focus();
    return answer;
  }

  /** @param {Name} name */
  async #outside(name) {
    const { game, selected } = this.#ui;
    if (name === "pick-next" || name === "pick-previous") return this.#pick(name === "pick-next" ? 1 : -1);
    if (game.blockedReason) return notify(game.blockedReason);
    const unit = game.units.get(selected.unit ?? "");
    const own = unit?.faction === game.faction ? unit : undefined;
    if (name === "relocate") return this.#relocate(unit?.at ?? selected.place, own?.id);
    if (!own) return notify("Pick one of your units first.");

    const march = new March(this.#ui, own, (risk) => this.#answer(confirmRisk(risk)));
    await march.refresh(this.#slots.needsReach);
    const immobile = march.steps.find(({ reason }) => reason === "IMMOBILE");
    if (immobile) return notify(cited({ ...immobile, message: `The status of ${march.title} does not let it move.` }));
    if (march.isSpent) return notify(`${march.title} has no movement left in this turn.`);
    const warning = `Steps are final: none can be taken back.${march.isOneMove ? "" : " Each is a move of its own."}`;
    this.#enter(march, this.#hasWarned ? "" : warning);
    this.#hasWarned = true;
  }

  /** @param {1 | -1} by */
  #pick(by) {
    const { game, map, selected } = this.#ui;
    const own = [...game.units.values()].filter(({ faction }) => faction === game.faction);
    own.sort((one, other) => one.id.localeCompare(other.id, "en", { numeric: true }));
    const now = own.findIndex(({ id }) => id === selected.unit);
    const unit = own.at((now < 0 ? Math.min(by, 0) : now + by) % own.length);
    if (!unit) return notify("You have no units.");
    map.cursor = unit.at;
    map.reveal(unit.at);
    this.#ui.select({ unit: unit.id, place: unit.at });
  }

  /**
   * @param {string | undefined} place
   * @param {string | undefined} unit
   */
  async #relocate(place, unit) {
    if (!place) return notify("Pick a unit or a place first.");
    const actions = await relocations(this.#ui, place, unit);
    if (actions.length === 0) return notify(`Nothing can be teleported or moved from ${place} now.`);
    const selector = await this.#answer(chooseRelocation(this.#ui, place, actions));
    if (selector)
      this.#enter(selector, "Steer to one of the outlined places. Done gives the order, and Quit does not.");
  }

  /**
   * @param {Name} name
   * @param {March | Selector} move
   */
  async #inside(name, move) {
    const [{ game, map }, slots, direction] = [this.#ui, this.#slots, DIRECTIONS.get(name)];
    if (direction) return this.#step(move, direction);
    const restyle = async (/** @type {Promise<void>} */ dialog) => {
      await this.#answer(dialog);
      await this.#refresh();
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
        return this.#controls.say({ says: troopListing(game, move.at) });
      case "toggle-infomode":
        return (this.#isInforming = !this.#isInforming);
      case "recenter-map":
        return map.centre(move.at);
      case "redraw-screen":
        this.#controls.say({});
        map.redraw();
        return this.#refresh();
      case "shift-focus":
      case "shift-focus-back":
        slots.shift(name === "shift-focus" ? 1 : -1);
        return this.#controls.say({ says: `The focus is on the ${CORNERS[slots.focus].toLowerCase()} slot.` });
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
    const { game, map } = this.#ui;
    if (!game.rules.geometry?.directions.some(({ word }) => word === direction)) {
      return this.#report({ says: "This board has no such direction.", isBad: true });
    }
    const result = await move.step(direction);
    if (!result.isOver) await this.#refresh();
    this.#pointedAt = undefined;
    map.cursor = move.at;
    this.#follow(move.at);
    if (move instanceof March && move.isSpent) {
      return this.#leave({ says: `${result.says ?? ""} ${move.title} has no movement left.`.trim() });
    }
    this.#report(result);
  }

  /**
   * Keeps a place and its neighbours in view.
   * @param {string} place
   */
  #follow(place) {
    const { map } = this.#ui;
    const { clientWidth: width, clientHeight: height } = map.element;
    const points = [place, ...map.neighbours(place)].map((near) => map.pointOf(near));
    if (points.some(({ x, y }) => x < 0 || x > width || y < 0 || y > height)) map.centre(place);
  }

  /** @param {Result} result */
  #report(result) {
    if (result.isOver) this.#leave(result);
    else this.#controls.say(result);
  }

  async #refresh() {
    if (this.move instanceof March) await this.move.refresh(this.#slots.needsReach);
  }

  /** Others move too, and may open or close a way. */
  async #catchUp() {
    const { move } = this;
    if (move instanceof March && !this.#ui.game.units.has(move.unit)) this.#leave({ says: `${move.title} is gone.` });
    // A step refreshes by itself. A failure here is met again, and shown, at the next one.
    if (!DIRECTIONS.has(this.#queue[0])) await this.#refresh().catch(() => undefined);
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
    const ui = this.#ui;
    if (ui.mode) return;
    [this.move, ui.mode, this.#pointedAt] = [move, MODE, undefined];
    // This canvas lies on the map's own, under its controls.
    ui.map.element.querySelector("canvas")?.after(this.#canvas);
    ui.side.prepend(this.#controls.element);
    // So that the other parts take their marks off the map.
    ui.select(move instanceof March ? { unit: move.unit, place: move.at } : ui.selected);
    this.#controls.say({ says });
    this.#draw();
    ui.map.cursor = move.at;
    this.#follow(move.at);
  }

  /** @param {Result} result */
  #leave({ says, isBad }) {
    const [ui, move] = [this.#ui, this.move];
    if (!move) return;
    this.move = undefined;
    if (ui.mode === MODE) ui.mode = undefined;
    if (this.#controls.element.contains(document.activeElement)) ui.map.element.focus();
    this.#canvas.remove();
    this.#controls.element.remove();
    ui.map.setLayer(MODE, undefined);
    const isSelected = move instanceof March && ui.selected.unit === move.unit;
    ui.select(isSelected ? { unit: move.unit, place: move.at } : ui.selected);
    if (says) notify(says, isBad ? "error" : "news");
  }

  #draw() {
    const { move } = this;
    if (!move) return;
    this.#controls.draw(move, this.#slots, this.#isInforming ? (this.#pointedAt ?? move.at) : undefined);
    const steps = move instanceof March ? move.steps : [];
    const open = steps.filter(({ reason }) => !reason);
    const targets = move instanceof March ? open.map(({ place }) => place) : [...move.targets];
    this.#ui.map.setLayer(MODE, {
      hatches: new Map(steps.filter(({ reason }) => reason).map(({ place }) => [place, CLOSED])),
      outlines: new Map(targets.map((place) => [place, OPEN])).set(move.at, HERE),
    });
    this.#paint();
  }

  #paint() {
    if (this.move) paint(this.#canvas, this.#ui, this.#slots, this.move);
  }
}
