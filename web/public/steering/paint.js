/** Paints the slots of the visible places, and what each step costs, on a canvas of its own over the map. */

/** @import { GameUi } from "../page/ui.js" */
/** @import { Selector } from "./selector.js" */
/** @import { Slots } from "./slots.js" */

import { percent } from "./controls.js";
import { March } from "./march.js";

/** Narrower places, in pixels, have no room for text. */
const LEGIBLE = 30;
const [INK, GROUND, LIT] = ["#ece6d8", "#14191fd0", "#ffd766"];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {GameUi} ui
 * @param {Slots} slots
 * @param {March | Selector} move
 */
export function paint(canvas, { game, map }, slots, move) {
  const { steps, reach } = move instanceof March ? move : { steps: [], reach: new Map() };
  const { styles } = slots;
  const ctx = canvas.getContext("2d");
  if (!ctx) return;
  canvas.width = map.element.clientWidth * devicePixelRatio;
  canvas.height = map.element.clientHeight * devicePixelRatio;
  ctx.scale(devicePixelRatio, devicePixelRatio);

  const here = map.pointOf(move.at);
  const beside = map.neighbours(move.at).map((place) => map.pointOf(place));
  const size = Math.min(...beside.map(({ x, y }) => Math.hypot(x - here.x, y - here.y)));
  const [width, height] = [size * 0.4, Math.min(size * 0.26, 17)];
  ctx.font = `600 ${Math.round(height * 0.85)}px system-ui, sans-serif`;
  [ctx.textAlign, ctx.textBaseline] = ["center", "middle"];

  const isInUse = styles.some(({ display, highlight }) => display || highlight);
  for (const id of isInUse ? map.visiblePlaces() : []) {
    const place = game.places.get(id);
    if (!place) continue;
    const centre = map.pointOf(id);
    styles.forEach(({ display, highlight }, slot) => {
      const [text, isLit] = [size >= LEGIBLE && display?.of(place, reach), highlight?.of(place, reach)];
      if (!text && !isLit) return;
      const [x, y] = [centre.x + size * (slot & 1 ? 0.22 : -0.22), centre.y + size * (slot & 2 ? 0.32 : -0.32)];
      ctx.fillStyle = isLit ? LIT : GROUND;
      ctx.fillRect(x - width / 2, y - height / 2, width, height);
      ctx.fillStyle = isLit ? GROUND : INK;
      if (text) ctx.fillText(text, x, y + 1, width - 2);
    });
  }

  // Without slots there is room above a counter.
  const lift = isInUse ? 0 : size * 0.3;
  ctx.font = `700 ${Math.min(Math.max(size * 0.26, 10), 18)}px system-ui, sans-serif`;
  Object.assign(ctx, { fillStyle: INK, strokeStyle: GROUND, lineWidth: 4, lineJoin: "round" });
  for (const step of steps.filter(({ reason }) => !reason)) {
    const { x, y } = map.pointOf(step.place);
    ctx.strokeText(percent(step.percent), x, y - lift);
    ctx.fillText(percent(step.percent), x, y - lift);
  }
}
