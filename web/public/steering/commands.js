/** The commands of movement mode, their keys, and the keys that this browser has chosen instead. */

const STORE = "daymarch.keys";

/** @typedef {{says: string, keys: string[], outside?: boolean}} Command One that is `outside` works on the plain map. */

/** @satisfies {Record<string, Command>} */
const TABLE = {
  "move-north": { says: "Step north", keys: ["8", "k"] },
  "move-northeast": { says: "Step north-east", keys: ["9", "u"] },
  "move-east": { says: "Step east", keys: ["6", "l"] },
  "move-southeast": { says: "Step south-east", keys: ["3", "n"] },
  "move-south": { says: "Step south", keys: ["2", "j"] },
  "move-southwest": { says: "Step south-west", keys: ["1", "b"] },
  "move-west": { says: "Step west", keys: ["4", "h"] },
  "move-northwest": { says: "Step north-west", keys: ["7", "y"] },
  "move-exit": { says: "End the move here", keys: ["Space", "q"] },
  "move-quit": { says: "Call off a relocation, or end a march here", keys: ["Escape", "Q"] },
  "move-help": { says: "Show this list", keys: ["?"] },
  "troop-listing": { says: "List the foreign troops here", keys: ["Tab"] },
  "toggle-infomode": { says: "Turn information mode on or off", keys: ["@"] },
  "recenter-map": { says: "Centre the map here", keys: ["Ctrl+R"] },
  "redraw-screen": { says: "Redraw the screen", keys: ["Ctrl+L"] },
  "adjust-display": { says: "Choose a display", keys: ["d"] },
  "customize-display": { says: "Choose what each slot shows", keys: ["D"] },
  "shift-focus": { says: "Focus on the next slot", keys: ["+", ")"] },
  "shift-focus-back": { says: "Focus on the previous slot", keys: ["("] },
  "highlight-current": { says: "Highlight the focus slot", keys: [","] },
  "highlight-all": { says: "Highlight all four slots", keys: ["="] },
  "highlight-horizontal": { says: "Highlight the focus slot's row", keys: ["-"] },
  "highlight-vertical": { says: "Highlight the focus slot's column", keys: ["|"] },
  "highlight-upleft-lowright": { says: "Highlight upper left and lower right", keys: ["\\"] },
  "highlight-upright-lowleft": { says: "Highlight upper right and lower left", keys: ["/"] },
  options: { says: "Change these keys", keys: ["O"] },
  "ignore-key": { says: "Do nothing", keys: ["5"] },
  "pick-next": { says: "Pick your next unit", keys: ["]"], outside: true },
  "pick-previous": { says: "Pick your previous unit", keys: ["["], outside: true },
  "move-unit": { says: "Steer the selected unit", keys: ["m"], outside: true },
  relocate: { says: "Teleport a unit or move people from here", keys: ["M"], outside: true },
};

/** @typedef {keyof typeof TABLE} Name */

/** @type {Record<Name, Command>} */
export const COMMANDS = TABLE;
export const NAMES = /** @type {Name[]} */ (Object.keys(TABLE));

/** @type {Map<Name, string>} The direction that each command steps in. */
export const DIRECTIONS = new Map(["n", "ne", "e", "se", "s", "sw", "w", "nw"].map((word, at) => [NAMES[at], word]));

/**
 * A key as the bindings name it. The number pad gives its digits whether Num Lock is on or off.
 * @param {KeyboardEvent} event
 */
export function keyOf(event) {
  if (["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "NumLock", "Dead"].includes(event.key)) return "";
  const key = /^Numpad(\d)$/.exec(event.code)?.[1] ?? (event.key === " " ? "Space" : event.key);
  // Some layouts type @, | and \ with AltGr, which Windows reports as Ctrl and Alt, or with a Mac's Option.
  const isTyped = event.getModifierState("AltGraph") || (event.altKey && /^[^\w]$/.test(key));
  const held = [
    event.ctrlKey && !isTyped && "Ctrl",
    event.altKey && !isTyped && "Alt",
    event.metaKey && "Meta",
    event.shiftKey && key.length > 1 && "Shift",
  ].filter(Boolean);
  return held.length > 0 ? [...held, key.length === 1 ? key.toUpperCase() : key].join("+") : key;
}

const defaults = () => new Map(NAMES.flatMap((name) => COMMANDS[name].keys.map((key) => [key, name])));

/** @returns {Map<string, Name>} */
function stored() {
  try {
    const pairs = Object.entries(JSON.parse(localStorage.getItem(STORE) ?? ""));
    return new Map(pairs.filter(([, name]) => NAMES.includes(name)));
  } catch {
    return defaults();
  }
}

/** A key has one command at most. */
export class Bindings {
  #commands = stored();

  /** @param {string} key */
  command(key) {
    return this.#commands.get(key);
  }

  /** @param {Name} name */
  keys(name) {
    return [...this.#commands.keys()].filter((key) => this.command(key) === name);
  }

  /**
   * @param {string} key
   * @param {Name | undefined} name With none, the key is freed.
   */
  bind(key, name) {
    if (name) this.#commands.set(key, name);
    else this.#commands.delete(key);
    localStorage.setItem(STORE, JSON.stringify(Object.fromEntries(this.#commands)));
  }

  reset() {
    this.#commands = defaults();
    localStorage.removeItem(STORE);
  }
}
