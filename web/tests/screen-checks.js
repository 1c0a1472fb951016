/** What must hold on every screen: it fits a phone, either way up, and axe-core finds nothing serious on it. */

import axe from "axe-core";

const DESK = { width: 1360, height: 850 };
export const PHONES = [
  { width: 390, height: 844 },
  { width: 844, height: 390 },
  { width: 640, height: 360 },
  { width: 360, height: 640 },
];

/** What axe-core finds serious or critical, by all of its rules or only some. */
export async function barriers(page, runOnly) {
  if (!(await page.evaluate(() => "axe" in globalThis))) await page.evaluate(axe.source);
  const options = { resultTypes: ["violations"], preload: false, runOnly };
  const { violations } = await page.evaluate((options) => globalThis.axe.run(options), options);
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`));
}

/** Runs in the page, and gives what would be in a finger's way. */
async function hindrances() {
  const [FINGER, LEAST_ROOM] = [44, 200];
  const { clearNotices, notify } = await import("/core/notices.js");
  const found = [];
  const all = (selector, root = document) =>
    [...root.querySelectorAll(selector)].filter((element) => element.checkVisibility({ visibilityProperty: true }));
  const tell = (element, fault) =>
    found.push(`${fault}: ${element.localName}.${element.className} ${element.textContent.slice(0, 40)}`);

  clearNotices();
  for (const part of all(".map, .panels, .steering")) {
    const { width, height } = part.getBoundingClientRect();
    if (Math.min(width, height) < LEAST_ROOM) tell(part, `only ${Math.round(width)} by ${Math.round(height)}`);
  }
  for (const part of all("html, #page, .panels, .side, dialog"))
    if (part.scrollWidth > part.clientWidth) tell(part, "scrolls sideways");

  for (const count of [1, 2, 3]) notify(`Notice ${count} is long enough to run to several lines. `.repeat(3), "error");
  for (const control of all("a, button, input, select, summary, textarea", all("dialog")[0])) {
    const target = control.matches("[type=checkbox], [type=radio]") ? (control.closest("label") ?? control) : control;
    const isOnTop = (block) => {
      target.scrollIntoView({ block });
      const { x, y, width, height } = target.getBoundingClientRect();
      const pile = document.elementsFromPoint(x + width / 2, y + height / 2);
      return target.contains(pile.find((element) => !element.matches(".click-blocker")));
    };
    if (!["center", "end"].some(isOnTop)) tell(target, "covered");
    const { width, height } = target.getBoundingClientRect();
    if (Math.round(Math.min(width, height)) < FINGER) tell(target, "small");
    if (target.matches("button") && target.scrollWidth > target.clientWidth + 1)
      tell(target, "too narrow for its words");
  }
  clearNotices();
  all(".click-blocker").forEach((blocker) => blocker.remove());
  all("#page, .panels, .side, dialog").forEach((part) => part.scrollTo(0, 0));
  return found;
}

/** `check` takes the name of the screen that a page shows, and adds what it finds to `faults`. */
export function inspector(page) {
  /** The first screen on which each fault is met. */
  const faults = {};
  const note = (where, found) => found.forEach((fault) => (faults[fault] ??= where));
  const check = async (screen) => {
    for (const size of PHONES) {
      await page.setViewportSize(size);
      note(`${screen}, at ${size.width} by ${size.height}`, await page.evaluate(hindrances));
    }
    note(`${screen}, on a phone`, await barriers(page, ["scrollable-region-focusable", "button-name"]));
    await page.setViewportSize(DESK);
    note(screen, await barriers(page));
  };
  return { faults, check };
}
