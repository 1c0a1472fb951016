/** The map: what the rest of the page sees of it, and its keys. */

/** @import * as T from "#api" */
/** @import { Game, Scene } from "../core/game.js" */
/** @import { Point } from "./board.js" */
/** @import { Board } from "./camera.js" */
/** @import { Layer } from "./marks.js" */

import { fill, h } from "../core/dom.js";
import { Emitter } from "../core/emitter.js";
import { isFree } from "../core/keys.js";
import { grown, holds } from "./board.js";
import { Camera } from "./camera.js";
import { describe } from "./describe.js";
import { NO_FACTION, factionColours } from "./faction-colours.js";
import { fit, forces } from "./fit.js";
import { watchGestures } from "./gestures.js";
import { Grid } from "./grid.js";
import { legend } from "./legend.js";
import { Painter } from "./painter.js";
import { followPicture } from "./picture.js";
import { Regions } from "./regions.js";
import { TerrainStyles } from "./terrain-styles.js";

/**
 * @typedef {object} Events
 * @property {{place: string, touch: boolean}} pick A click, a tap, or Enter or Space at the cursor.
 * @property {{place: string | undefined}} hover The mouse or the cursor has come to another place.
 * @property {void} cancel Escape, or a right click.
 * @property {KeyboardEvent} key One that no control wants. A listener takes it by preventing its default.
 * @property {void} view It has been panned or zoomed.
 */

/** @type {Record<string, Point | undefined>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const ZOOM_STEP = 1.4;
const PAN_STEP = 120;

/** @extends {Emitter<Events>} */
export class MapView extends Emitter {
  /** @type {ImageBitmap | undefined} The one under the places, once it has arrived. */
  picture;

  #game;
  #closed;
  #camera;
  #styles;
  #factionColours = factionColours([]);
  /** @type {Map<string, string | undefined>} Those that the factions had chosen when the colours were dealt. */
  #ownColours = new Map();
  #painter = new Painter();
  /** @type {Map<string, Layer>} */
  #layers = new Map();
  /** @type {{scene: Scene, stacks: Map<string, T.Unit[]>} | undefined} */
  #shown;
  /** @type {Map<string, T.Place>} Every territory met so far, so that a scene with fewer does not shift the rest. */
  #territories = new Map();
  /** @type {string | undefined} */
  #cursor;
  /** @type {string | undefined} */
  #hovered;
  /** @type {string | undefined} Asked for before the map had a size. */
  #wanted;
  #showsCursor = false;
  #isFitted = false;
  #isDue = false;

  #caption = h("p", { class: "map-caption", "aria-hidden": "true" });
  #spoken = h("p", { class: "map-spoken", "aria-live": "polite" });
  #entries = h("div");
  #legend = h(
    "details",
    { class: "map-legend", ontoggle: () => this.#fillLegend() },
    h("summary", {}, "Legend"),
    this.#entries,
  );

  /**
   * @param {Game} game
   * @param {AbortSignal} closed
   */
  constructor(game, closed) {
    super();
    this.#game = game;
    this.#closed = closed;
    const { board, geometry, terrain } = game.rules;
    this.#camera = new Camera(geometry ? new Grid(board, geometry) : new Regions([]));
    this.#styles = new TerrainStyles(terrain);
    this.#layOutTerritories(game.places.values());

    /** @type {(label: string, sign: string, onclick: () => void) => HTMLElement} */
    const button = (label, sign, onclick) =>
      h("button", { "aria-label": label, title: label, "data-repeats": true, onclick }, sign);
    this.element = h(
      "div",
      { class: "map", tabindex: 0, role: "application", "aria-label": "Map" },
      this.#painter.canvas,
      h(
        "div",
        { class: "map-zoom" },
        button("Zoom in", "+", () => this.#zoom(ZOOM_STEP)),
        button("Zoom out", "−", () => this.#zoom(1 / ZOOM_STEP)),
        button("Fit the map", "⌂", () => this.#fit()),
      ),
      this.#caption,
      this.#legend,
      this.#spoken,
    );
    watchGestures(this.#painter.canvas, {
      tap: (at, touch) => this.#tap(at, touch),
      hover: (at) => this.#hover(at && this.#placeAt(at)),
      pan: (by) => this.#pan(by),
      zoom: (factor, pivot) => this.#zoom(factor, pivot),
      cancel: () => this.emit("cancel", undefined),
    });
    addEventListener("keydown", (event) => this.#onKey(event), { signal: closed });
    const observer = new ResizeObserver(() => this.#measure());
    observer.observe(this.element);
    closed.addEventListener("abort", () => observer.disconnect());
    game.on("places", (places) => this.#placesChanged(places));
    game.on("world", () => this.#worldChanged());
    game.on("unveiled", () => game.isLarge || this.#fit());
    // An area that failed to load is asked for again when the connection is back.
    game.on("status", () => this.redraw());
    followPicture(game, (picture) => this.#showPicture(picture));
  }

  /** @returns {string} The keyboard cursor's place. */
  get cursor() {
    if (this.#cursor) return this.#cursor;
    return (
      forces(this.#scene, this.#game.faction)[0]?.at ??
      this.#board.placeAt(this.#camera.at) ??
      this.visiblePlaces()[0] ??
      ""
    );
  }

  /** @param {string | undefined} place Undefined hides it. */
  set cursor(place) {
    [this.#cursor, this.#showsCursor] = [place, place !== undefined];
    this.#spoken.textContent = this.#describe(place);
    this.#hover(place);
    this.redraw();
  }

  /** @param {string} place */
  centre(place) {
    this.#measure();
    if (!this.#isFitted) this.#wanted = place;
    const point = this.#camera.find(place);
    if (!point) return;
    this.#camera.moveTo(point);
    this.#moved();
  }

  /**
   * Scrolls to a place, if it is out of view.
   * @param {string} place
   */
  reveal(place) {
    this.#measure();
    const point = this.#camera.find(place);
    if (point && !holds(grown(this.#camera.box, -0.5), point)) this.centre(place);
  }

  /**
   * A place's centre, in CSS pixels within `element`. They are NaN for one that is not on the board.
   * @param {string} place
   */
  pointOf(place) {
    this.#measure();
    return this.#camera.toScreen(this.#camera.find(place) ?? { x: NaN, y: NaN });
  }

  /**
   * @param {string} place
   * @param {string} direction
   */
  neighbour(place, direction) {
    return this.#board.neighbour(place, direction);
  }

  /** @param {string} place */
  neighbours(place) {
    return this.#board.neighbours(place);
  }

  /** Known or not, and with those that the view's edge cuts. */
  visiblePlaces() {
    this.#measure();
    const [box, reach] = [this.#camera.box, this.#board.reach];
    const cells = this.#board.cellsIn(box).filter((cell) => holds(grown(box, reach), cell));
    return [...new Set(cells.map(({ id }) => id))];
  }

  /**
   * Draws a scene instead of the live game, or the live game again.
   * @param {Scene | undefined} scene
   */
  show(scene) {
    if (!scene && !this.#shown) return;
    this.#shown = scene && { scene, stacks: Map.groupBy(scene.units.values(), (unit) => unit.at) };
    this.#layOutTerritories(this.#scene.places.values());
    this.#painter.tiles.invalidate();
    this.#worldChanged();
  }

  /** @param {string} faction */
  colourOf(faction) {
    // Another listener may hear of a new faction or colour before this map does.
    const known = this.#game.factions.get(faction);
    if (known && (!this.#ownColours.has(faction) || known.colour !== this.#ownColours.get(faction))) {
      const factions = [...this.#game.factions.values()];
      this.#factionColours = factionColours(factions);
      this.#ownColours = new Map(factions.map(({ id, colour }) => [id, colour]));
      this.#painter.tiles.invalidate();
    }
    return this.#factionColours.get(faction) ?? NO_FACTION;
  }

  /**
   * @param {string} name
   * @param {Layer | undefined} layer
   */
  setLayer(name, layer) {
    if (layer) this.#layers.set(name, layer);
    else this.#layers.delete(name);
    this.redraw();
  }

  /** Draws the map in the next frame. */
  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    this.#painter.canvas.setAttribute("aria-busy", "true");
    requestAnimationFrame(() => this.#draw());
  }

  /** @returns {Board} */
  get #board() {
    return this.#camera.board;
  }

  /** @returns {Scene} */
  get #scene() {
    return this.#shown?.scene ?? this.#game;
  }

  get #subject() {
    return {
      board: this.#board,
      scene: this.#scene,
      styles: this.#styles,
      colourOf: this.colourOf.bind(this),
      picture: this.picture,
    };
  }

  /** @param {string} place */
  #unitsAt(place) {
    return this.#shown ? (this.#shown.stacks.get(place) ?? []) : this.#game.unitsAt(place);
  }

  /** @param {string | undefined} place */
  #describe(place) {
    return place ? describe(place, this.#scene, this.#unitsAt(place)) : "";
  }

  /** @param {Point} at */
  #placeAt(at) {
    this.#measure();
    return this.#board.placeAt(this.#camera.toBoard(at));
  }

  #draw() {
    this.#isDue = false;
    if (this.#closed.aborted || !this.#isFitted) return;
    const [game, camera, board] = [this.#game, this.#camera, this.#board];
    if (game.online && board instanceof Grid) board.areasIn(grown(camera.box, 4)).forEach((area) => game.load(area));
    const isFinished = this.#painter.draw(camera, {
      ...this.#subject,
      rules: game.rules,
      layers: [...this.#layers.values()],
      unitsAt: (place) => this.#unitsAt(place),
      hovered: this.#hovered,
      cursor: this.#showsCursor ? this.#cursor : undefined,
    });
    if (isFinished) this.#painter.canvas.removeAttribute("aria-busy");
    else this.redraw();
  }

  /**
   * Lays the territories out again if there are new ones, or their borders have changed.
   * @param {Iterable<T.Place>} places
   */
  #layOutTerritories(places) {
    if (this.#board instanceof Grid) return;
    const plan = (/** @type {T.Place | undefined} */ place) =>
      place && `${place.territory?.position} ${place.territory?.borders}`;
    const changed = [...places].filter((place) => plan(place) !== plan(this.#territories.get(place.id)));
    if (changed.length === 0) return;
    changed.forEach((place) => this.#territories.set(place.id, place));
    this.#rebuild();
  }

  #rebuild() {
    if (this.#board instanceof Regions) this.#camera.board = new Regions([...this.#territories.values()], this.picture);
    this.#painter.tiles.invalidate();
  }

  /** @param {ImageBitmap | undefined} picture */
  #showPicture(picture) {
    this.picture = picture;
    this.#rebuild();
    if (this.#isFitted && this.#board instanceof Regions) this.#fit();
    this.redraw();
  }

  /** @param {T.Place[]} places */
  #placesChanged(places) {
    this.#layOutTerritories(places);
    const near = { points: places.flatMap(({ id }) => this.#board.pointOf(id) ?? []), period: this.#board.period };
    this.#painter.tiles.invalidate(places.length > 0 && this.#board instanceof Grid ? near : undefined);
    this.#worldChanged();
  }

  #worldChanged() {
    const { terrain } = this.#game.rules;
    if (terrain !== this.#styles.terrain) {
      this.#styles = new TerrainStyles(terrain);
      this.#painter.tiles.invalidate();
    }
    this.#game.factions.forEach(({ id }) => this.colourOf(id));
    this.#caption.textContent = this.#describe(this.#hovered);
    this.#fillLegend();
    this.redraw();
  }

  #fillLegend() {
    fill(this.#entries, this.#legend.open && legend(this.#subject, this.#game.rules));
  }

  #measure() {
    const [camera, { clientWidth: width, clientHeight: height }] = [this.#camera, this.element];
    if (!width || !height || (width === camera.width && height === camera.height)) return;
    Object.assign(camera, { width, height });
    if (this.#isFitted) return this.#zoom(1);
    this.#isFitted = true;
    this.#fit();
    if (this.#wanted) this.reveal(this.#wanted);
  }

  #fit() {
    fit(this.#camera, this.#scene, this.#game);
    this.#moved();
  }

  /** @param {Point} by */
  #pan(by) {
    this.#camera.pan(by);
    this.#moved();
  }

  /**
   * @param {number} factor
   * @param {Point} [pivot]
   */
  #zoom(factor, pivot) {
    this.#camera.zoom(factor, pivot);
    this.#moved();
  }

  #moved() {
    this.redraw();
    this.emit("view", undefined);
  }

  /** @param {string | undefined} place */
  #hover(place) {
    if (place === this.#hovered) return;
    this.#hovered = place;
    this.#caption.textContent = this.#describe(place);
    this.redraw();
    this.emit("hover", { place });
  }

  /**
   * @param {Point} at
   * @param {boolean} touch
   */
  #tap(at, touch) {
    const place = this.#placeAt(at);
    this.element.focus({ preventScroll: true });
    if (!place) return;
    [this.#cursor, this.#showsCursor] = [place, false];
    this.#caption.textContent = this.#describe(place);
    this.redraw();
    this.emit("pick", { place, touch });
  }

  /** @param {string} place */
  #moveCursor(place) {
    this.cursor = place;
    this.reveal(place);
  }

  /**
   * The map hears keys wherever the focus is. Once it has taken one it takes the focus too,
   * so that the Enter or the space that follows does not press a button.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    if (!isFree(event) || !this.element.clientHeight) return;
    const focused = document.activeElement;
    this.emit("key", event);
    if (!event.defaultPrevented) this.#press(event);
    if (event.defaultPrevented && document.activeElement === focused) this.element.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [way, picks] = [ARROWS[key], key === "Enter" || key === " "];
    if (way && event.shiftKey) this.#pan({ x: -way.x * PAN_STEP, y: -way.y * PAN_STEP });
    else if (way) this.#moveCursor(this.#board.step(this.cursor, way) ?? this.cursor);
    else if (key === "+" || key === "=") this.#zoom(ZOOM_STEP);
    else if (key === "-") this.#zoom(1 / ZOOM_STEP);
    else if (key === "Home") this.#fit();
    else if (key === "Escape") this.emit("cancel", undefined);
    else if (picks && target === this.element && this.cursor) this.emit("pick", { place: this.cursor, touch: false });
    // A pick can give an order, so from elsewhere it only shows where it would fall.
    else if (picks && target === document.body) this.#moveCursor(this.cursor);
    else return;
    event.preventDefault();
  }
}
