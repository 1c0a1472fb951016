/** Dragging the territories onto the map's picture, by mouse, finger or keys. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */

import { ask, h } from "../core/dom.js";
import { clamp } from "../map/board.js";
import { newCanvas } from "../map/canvas.js";
import { field, menu } from "./forms.js";

/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** In pixels, along the longer side of the copy that is shown. */
const MOST_SHOWN = 4000;
const ZOOMS = [1, 2, 4, 8];
/** In pixels of the screen: the width that a name needs to stand clear of the next. */
const ROOM = 110;
const HELP =
  "Drag each name to its place, or give it the focus and use the arrow keys: 10 pixels a press, or 1 with Shift. " +
  "A name with a dashed edge has no position on the picture yet.";

/**
 * Gives whether the positions are to be saved. If not, `moved` is emptied.
 * @param {GameUi} ui
 * @param {ImageBitmap} picture
 * @param {Map<string, number[]>} moved The new positions, by territory.
 */
export async function placeTerritories({ game }, picture, moved) {
  const size = [picture.width, picture.height];
  const [width, height] = size.map((side) => Math.ceil(side * Math.min(1, MOST_SHOWN / Math.max(...size))));
  const ctx = newCanvas(width, height);
  ctx.drawImage(picture, 0, 0, width, height);
  const [sheet, spoken] = [h("div", { class: "placing-sheet" }, ctx.canvas), h("p", { role: "status" }, "\u00a0")];

  const positionOf = (/** @type {T.Place} */ { id, territory }) =>
    moved.get(id) ??
    (territory?.position?.every((at, axis) => at >= 0 && at <= size[axis]) ? territory.position : undefined);
  // Those with no position wait in rows that cover the picture.
  const waiting = [...game.places.values()].filter((place) => !positionOf(place));
  const across = Math.ceil(Math.sqrt(waiting.length));
  const waitingAt = (/** @type {number} */ nth) =>
    [nth % across, Math.floor(nth / across)].map((line, axis) => Math.round(((line + 0.5) / across) * size[axis]));

  for (const place of game.places.values()) {
    const name = game.placeName(place.id);
    const pin = h("button", { type: "button", class: positionOf(place) ? "pin" : "pin waiting" }, name);
    let position = positionOf(place) ?? waitingAt(waiting.indexOf(place));
    const put = () => ([pin.style.left, pin.style.top] = position.map((at, axis) => `${(100 * at) / size[axis]}%`));
    /** @param {number[]} to */
    const move = (to) => {
      position = to.map((at, axis) => clamp(Math.round(at), 0, size[axis]));
      moved.set(place.id, position);
      pin.classList.remove("waiting");
      spoken.textContent = `${name} is at ${position.join()}.`;
      put();
    };
    /** @param {PointerEvent} event */
    const pixelOf = ({ clientX, clientY }) => {
      const { left, top, width } = ctx.canvas.getBoundingClientRect();
      return [clientX - left, clientY - top].map((at) => (at * size[0]) / width);
    };
    /** From the pointer to the position, so that a name does not jump when it is taken by its end. */
    let grip = [0, 0];
    pin.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      pin.setPointerCapture(event.pointerId);
      grip = pixelOf(event).map((at, axis) => position[axis] - at);
    });
    pin.addEventListener("pointermove", (event) => {
      if (pin.hasPointerCapture(event.pointerId)) move(pixelOf(event).map((at, axis) => at + grip[axis]));
    });
    pin.addEventListener("keydown", (event) => {
      const way = ARROWS[event.key];
      if (!way) return;
      event.preventDefault();
      move(position.map((at, axis) => at + way[axis] * (event.shiftKey ? 1 : 10)));
      pin.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    put();
    sheet.append(pin);
  }

  const zoom = menu(ZOOMS.map((times) => [`${100 * times}%`, times === 1 ? "Whole width" : `${times} times`]));
  const roomy = ZOOMS.find((times) => times * innerWidth >= ROOM * Math.sqrt(game.places.size)) ?? Math.max(...ZOOMS);
  sheet.style.width = zoom.value = `${100 * roomy}%`;
  zoom.addEventListener("change", () => (sheet.style.width = zoom.value));
  const body = h(
    "div",
    { class: "placing master" },
    h("p", { class: "muted" }, HELP),
    h("div", { class: "row spread" }, field("Zoom", zoom), spoken),
    h("div", { class: "placing-view" }, sheet),
  );
  const isSaved = await ask({ title: "Place the territories", body, yes: "Save positions" });
  if (!isSaved) moved.clear();
  return isSaved;
}
