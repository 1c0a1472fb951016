/** Building the page from elements and text nodes, so that users' text stays text. */

import { nameOf, protectDialog } from "./misclicks.js";

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * An element. `on…` attributes are listeners, and one that is false or undefined is left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children. If the focus was in one, it goes to the control that now has
 * the same `data-key`, or else the same text, so that a live update does not throw the keyboard out.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...(Child | Child[])} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const kept = children.flat().filter((child) => child !== false && child !== null && child !== undefined);
  parent.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child))));
  if (focused && focused !== parent) {
    const sameName = [...parent.querySelectorAll(focused.localName)].find(
      (control) => nameOf(control) === nameOf(focused),
    );
    const toFocus = parent.contains(focused) ? focused : sameName;
    if (toFocus instanceof HTMLElement) toFocus.focus({ preventScroll: true });
  }
  return parent;
}

/**
 * A modal dialog. Gives whether its main button was pressed; a form in `body` must be valid for that.
 * If that button `isRisky`, the focus starts on the other. `others` are further buttons. All stay in view, however long
 * the body.
 * @param {{title: string, body: Child | Child[], yes?: string, no?: string | false, isRisky?: boolean, others?: Child[]}} question
 * @returns {Promise<boolean>}
 */
export function ask({ title, body, yes = "OK", no = "Cancel", isRisky = false, others = [] }) {
  const dialog = document.body.appendChild(h("dialog", { "aria-label": title }));
  const buttons = [
    no && h("button", { type: "button", autofocus: isRisky, onclick: () => dialog.close() }, no),
    h("button", { class: "primary", value: "yes", autofocus: !isRisky }, yes),
  ];
  const rows = [others, buttons].map((row) => row.length > 0 && h("div", { class: "row end" }, row));
  dialog.append(h("form", { method: "dialog" }, h("h2", {}, title), body, h("div", { class: "dialog-buttons" }, rows)));
  dialog.showModal();
  // Focusing a button has scrolled a long body to its end.
  dialog.scrollTop = 0;
  protectDialog(dialog);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
