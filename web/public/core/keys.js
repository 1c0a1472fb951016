/** Whose a key is: the focused control's, or the page's. */

/** These take every key. */
const FIELDS = "input:not([type=checkbox]), textarea, select";
/** These take the keys that work them, and that move on from them. */
const CONTROLS = "button, summary, a, input";
const WORKING = ["Enter", " ", "Tab"];
/** A part of the page that has the focus for the sake of scrolling takes the keys that scroll. */
const SCROLLERS = "[tabindex='0']:not([role=application], button)";
const SCROLLING = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Home", " ", "Tab"];

/** Whether nothing else has a use for a key. @param {KeyboardEvent} event */
export function isFree({ key, target, defaultPrevented, isComposing }) {
  if (defaultPrevented || isComposing || document.querySelector("dialog[open]")) return false;
  if (!(target instanceof Element)) return true;
  if (target.matches(CONTROLS) && WORKING.includes(key)) return false;
  return !target.matches(FIELDS) && !(target.matches(SCROLLERS) && SCROLLING.includes(key));
}
