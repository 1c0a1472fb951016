/** The kinds of control that several settings have. */

import { checkbox, field, optionalFigure, tick } from "./forms.js";

/**
 * The control of one setting. It reads as undefined where the setting is to have its default.
 * `showDefault` is for one whose default differs in an open campaign.
 * @template Value
 * @typedef {{element: HTMLElement, read(): Value | undefined, show(value?: Value): void,
 *   showDefault?(isOpen: boolean): void}} Setting
 */

/** @type {(label: string, byDefault?: boolean) => Setting<boolean>} */
export function flag(label, byDefault = false) {
  const box = Object.assign(checkbox(), { checked: byDefault });
  return { element: tick(label, box), read: () => box.checked, show: (value = byDefault) => (box.checked = value) };
}

/** @type {(label: string, limits: Parameters<typeof optionalFigure>[0], ifOpen?: number | string) => Setting<number>} */
export function count(label, limits, ifOpen = limits.placeholder) {
  const box = optionalFigure(limits);
  return {
    element: field(label, box),
    read: () => (box.value === "" ? undefined : box.valueAsNumber),
    show: (value) => (box.value = String(value ?? "")),
    showDefault: (isOpen) => (box.placeholder = String((isOpen ? ifOpen : limits.placeholder) ?? "")),
  };
}
