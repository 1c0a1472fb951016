/**
 * One gesture does one thing. A button that has just been pressed, or that has just come or moved,
 * lies for a moment under an invisible blocker, which takes any press that was meant for what was there before.
 * Buttons that are made to be pressed in quick succession are within an element with `data-repeats`.
 */

/** Milliseconds within which a second press is part of the same gesture. */
const MOMENT = 700;
/** Pixels by which a finger strays between two taps. */
const SLACK = 20;

/** @typedef {{x: number, y: number, width: number, height: number}} Area */

/** The latest press of a pointer or a key. It `isSecond` if it follows hard on one just like it. */
let press = { time: -Infinity, key: "", isSecond: false };
/** Where a pointer was last pressed. */
let point = { x: -2 * SLACK, y: -2 * SLACK };
/** @type {Element | undefined} The button that was last worked by a key. */
let keyed;
/** @type {Element | undefined} A dialog that the latest gesture has opened. */
let opened;

/** Whether the latest press was the second of a double click, or of one key. */
export const isSecondPress = () => press.isSecond;

/** When the user last pressed anything, on the clock of `performance.now`. */
export const lastPress = () => press.time;

/** What a control is known by from one drawing to the next. @param {Element} control */
export const nameOf = (control) => control.getAttribute("data-key") ?? control.textContent ?? "";

/** @param {EventTarget | null} target */
function protectedControl(target) {
  const control = target instanceof Element ? target.closest("button, a") : null;
  return control && !control.closest("[data-repeats]") ? control : undefined;
}

/**
 * @param {Area} area
 * @param {Element} [parent] Nothing from outside a dialog can lie over it.
 */
export function blockClicks({ x, y, width, height }, parent = document.body) {
  const element = parent.appendChild(document.createElement("div"));
  element.className = "click-blocker";
  Object.assign(element.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  // The focus stays where it is.
  element.addEventListener("mousedown", (event) => event.preventDefault());
  setTimeout(() => element.remove(), MOMENT);
}

/** @param {Element} [parent] */
function blockAroundPointer(parent) {
  blockClicks({ x: point.x - SLACK, y: point.y - SLACK, width: 2 * SLACK, height: 2 * SLACK }, parent);
}

/** Keeps the gesture that has opened a dialog from answering it too. @param {HTMLDialogElement} dialog */
export function protectDialog(dialog) {
  blockAroundPointer(dialog);
  opened = dialog;
}

/** The buttons that can be pressed, each under a key of what it does and where it is. */
function pressableButtons() {
  const buttons = [...document.querySelectorAll("button:enabled")].filter(protectedControl);
  return new Map(
    buttons.map((button) => {
      const area = button.getBoundingClientRect();
      const key = [button.getAttribute("data-about"), nameOf(button), button.textContent, area.x, area.y].join();
      return [key, { button, area }];
    }),
  );
}

/**
 * Makes a change to the page that the user has not asked for, and blocks clicks on the buttons that it brings,
 * moves or gives another meaning. One whose words stay the same tells its meaning in `data-about`.
 * @param {() => void} redraw
 */
export function backgroundRedraw(redraw) {
  const before = pressableButtons();
  redraw();
  const changed = [...pressableButtons()].flatMap(([key, now]) => (before.has(key) ? [] : now));
  const inSight = changed.filter(({ button, area }) =>
    document.elementsFromPoint(area.x + area.width / 2, area.y + area.height / 2).includes(button),
  );
  inSight.forEach(({ area }) => blockClicks(area));
}

/**
 * @param {string} key Empty for a pointer.
 * @param {boolean} isAlike
 */
function notePress(key, isAlike) {
  const time = performance.now();
  press = { time, key, isSecond: isAlike && key === press.key && time - press.time < MOMENT };
  if (!press.isSecond) opened = undefined;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** @param {PointerEvent} event */
function onPointer({ clientX: x, clientY: y }) {
  notePress("", Math.hypot(x - point.x, y - point.y) < SLACK);
  point = { x, y };
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  notePress(event.key, true);
  const mayRepeat = event.target instanceof Element && event.target.matches("textarea, [data-repeats] *");
  if (event.key === "Enter" && event.repeat && !mayRepeat) swallow(event);
}

/** A key passes through blockers, so its second press is told by what it falls on. @param {MouseEvent} event */
function onClick(event) {
  const control = protectedControl(event.target);
  if (!control) return;
  if (event.detail > 0) {
    blockClicks(control.getBoundingClientRect());
    blockAroundPointer();
  } else if (press.isSecond && ((keyed && nameOf(control) === nameOf(keyed)) || opened?.contains(control)))
    swallow(event);
  else keyed = control;
}

export function preventMisclicks() {
  addEventListener("pointerdown", onPointer, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
  addEventListener("click", onClick, { capture: true });
}
