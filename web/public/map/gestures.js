/** Turns the mouse, the wheel and fingers into taps, pans and zooms. */

/** @import { Point } from "./board.js" */
/**
 * @typedef {object} Handlers
 * @property {(at: Point, touch: boolean) => void} tap
 * @property {(at: Point | undefined) => void} hover
 * @property {(by: Point) => void} pan
 * @property {(factor: number, pivot: Point) => void} zoom
 * @property {() => void} cancel
 */

import { between, clamp, distance } from "./board.js";

/** A press that strays by fewer pixels than this is still a tap. */
const SLACK = 7;

/**
 * @param {HTMLElement} surface
 * @param {Handlers} handlers
 */
export function watchGestures(surface, handlers) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let isDrag = false;
  /** @param {MouseEvent} event */
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = surface.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    const wasPressed = pressed.delete(event.pointerId);
    if (pressed.size === 0) surface.classList.remove("dragged");
    const isTap = wasPressed && !isDrag && event.type === "pointerup" && event.button === 0;
    if (isTap) handlers.tap(pointOf(event), event.pointerType === "touch");
  };

  surface.addEventListener("pointerdown", (event) => {
    if (event.button > 1 || event.ctrlKey) return;
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    isDrag = pressed.size > 1;
  });
  surface.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
    if (!from) return handlers.hover(to);
    isDrag ||= distance(from, to) > SLACK;
    if (!isDrag) return;
    surface.classList.add("dragged");
    pressed.set(event.pointerId, to);
    handlers.pan({ x: (to.x - from.x) / pressed.size, y: (to.y - from.y) / pressed.size });
    const other = [...pressed.values()].find((point) => point !== to);
    if (other)
      handlers.zoom(Math.max(1, distance(to, other)) / Math.max(1, distance(from, other)), between(to, other, 0.5));
  });
  surface.addEventListener("pointerup", release);
  surface.addEventListener("pointercancel", release);
  surface.addEventListener("pointerleave", (event) => event.pointerType === "touch" || handlers.hover(undefined));
  surface.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    handlers.cancel();
  });
  surface.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
      const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
      handlers.zoom(Math.exp(-clamp(pixels, -200, 200) / 500), pointOf(event));
    },
    { passive: false },
  );
}
