/** Units as counters: one for each faction at a place, with its stack behind it and its cargo beside it. */

/** @import * as T from "#api" */
/** @import { Point } from "./board.js" */
/** @import { Context } from "./canvas.js" */
/** @import { FactionColours } from "./faction-colours.js" */
/**
 * @typedef {FactionColours & {id: string, elements: string[], caption: string, stack: number, cargo: number,
 *   selected: boolean, health?: number}} Face `health` is the share that is left.
 */

import { points, size } from "../core/words.js";
import { clamp } from "./board.js";
import { DARK, PAPER, Sprites, fillPath, stroke, write } from "./canvas.js";

/** A counter is 36 wide, in a picture with room for what sticks out. */
const [WIDTH, ROOM] = [36, 56];
const LEAST_SCALE = 20;
/** The most characters of an id on a counter, and the most that leave room for an emblem. */
const [LONGEST_ID, SHORT_ID] = [8, 4];

/** @type {[RegExp, string][]} By what an element's word suggests: wings, a sail, a cart, and else a shield. */
const EMBLEMS = [
  [/air|fl[iy]|wing/, "M0-1q3-5 7-4.5q-.5 5-5 7l.5 4-2.5-1.5-2.5 1.5.5-4q-4.5-2-5-7q4-.5 7 4.5z"],
  [/sea|ship|fleet|nav|boat|water/, "M-6 2.5h12l-2.5 3.5h-7zM0-6.5l5 8h-5zM-1-4v5.5h-4z"],
  [/caravan|wagon|cart/, "M-5.5 1v-3q0-3 3-3h5q3 0 3 3v3zM-5 4a2 2 0 1 0 0-.1zM1 4a2 2 0 1 0 0-.1z"],
  [/(?:)/, "M0-6l4.8 1.5v4q0 4.5-4.8 6.5q-4.8-2-4.8-6.5v-4z"],
];

const compact = new Intl.NumberFormat("en", { notation: "compact" });

/**
 * What a counter says of a unit's troops. Where a lone troop never joins others, its figures say more than its number.
 * @param {T.Rules} rules
 * @param {T.Unit} unit
 */
function troopsOnFace(rules, unit) {
  // The slowest come first, as they decide where a mixed unit can go.
  const types = rules.troops.filter(({ word }) => unit.troops?.[word]).sort((a, b) => (a.moves ?? 0) - (b.moves ?? 0));
  const [{ attack = 0, defence = 0, moves = 0 } = {}] = types;
  const hasFigures = showsFigures(rules) && size(unit) === 1;
  return {
    elements: [...new Set(types.map(({ element }) => element))],
    caption: hasFigures ? `${attack}-${defence}-${points(moves)}` : compact.format(size(unit)),
  };
}

/**
 * What tells a unit from its faction's others. The build `red-7-1` is `7.1`, and a long id keeps its two ends.
 * @param {Pick<T.Unit, "id" | "faction">} unit
 */
export function shortId({ id, faction }) {
  const own = id.startsWith(`${faction}-`) ? id.slice(faction.length) : id.replace(/^faction\d+(?=-)/, "");
  const letters = [...(/^-\d+-/.test(own) ? own.slice(1).replace("-", ".") : id)];
  return (letters.length > LONGEST_ID ? [...letters.slice(0, 3), "…", ...letters.slice(4 - LONGEST_ID)] : letters).join(
    "",
  );
}

/** @param {T.Rules} rules */
export const showsFigures = ({ orders }) => orders.includes("attack") && !orders.includes("merge");

export class Counters {
  #sprites = new Sprites();

  /**
   * @param {Context} ctx
   * @param {T.Unit[]} units All at one place.
   * @param {Point} centre
   * @param {{scale: number, rules: T.Rules, selected: Set<string>, colourOf: (faction: string) => FactionColours}} how
   */
  draw(ctx, units, centre, { scale, rules, selected, colourOf }) {
    const groups = [...Map.groupBy(units, (unit) => unit.faction)];
    const width = clamp(scale * (rules.geometry ? 0.72 : 0.52), 20, 58) * (groups.length > 1 ? 0.8 : 1);
    groups.forEach(([faction, group], at) => {
      const aside = at - (groups.length - 1) / 2;
      const rank = (/** @type {T.Unit} */ unit) => (selected.has(unit.id) ? 2 : unit.aboard ? 0 : 1);
      const [top] = group.sort((a, b) => rank(b) - rank(a) || size(b) - size(a));
      if (scale < LEAST_SCALE) {
        const [{ colour }, rim] = [colourOf(faction), selected.has(top.id) ? "#ffd75e" : DARK];
        const dot = this.#sprites.get(colour + rim, Math.max(11, scale) * devicePixelRatio, 12, (ctx) => {
          ctx.arc(0, 0, 3.8, 0, 2 * Math.PI);
          stroke(ctx, rim, 4.2);
          stroke(ctx, "#fff", 2);
          fillPath(ctx, colour);
        });
        return stamp(ctx, dot, centre.x + aside * scale * 0.4, centre.y);
      }
      const cargo = group.filter((unit) => unit.aboard).length;
      const face = {
        ...colourOf(faction),
        id: shortId(top),
        health: top.health === undefined ? undefined : top.health / (top.fullHealth || 1),
        ...troopsOnFace(rules, top),
        stack: group.length - cargo,
        cargo,
        selected: selected.has(top.id),
      };
      const pixels = (width / WIDTH) * ROOM * devicePixelRatio;
      const sprite = this.#sprites.get(JSON.stringify(face), pixels, ROOM, (ctx) => drawCounter(ctx, face));
      const x = centre.x + aside * Math.min(width, (scale * 1.2) / groups.length);
      // A stack grows upwards, where a territory has its name.
      const y = centre.y + (rules.geometry ? scale * 0.16 : width * (0.32 + 0.07 * clamp(face.stack - 1, 0, 2)));
      stamp(ctx, sprite, x, y);
    });
  }
}

/**
 * Centres a picture on whole pixels of the screen, so that it stays sharp.
 * @param {Context} ctx
 * @param {HTMLCanvasElement} sprite
 * @param {number} x
 * @param {number} y
 */
function stamp(ctx, sprite, x, y) {
  const corner = (/** @type {number} */ middle) =>
    Math.round(middle * devicePixelRatio - sprite.width / 2) / devicePixelRatio;
  ctx.drawImage(sprite, corner(x), corner(y), sprite.width / devicePixelRatio, sprite.width / devicePixelRatio);
}

/**
 * @param {Context} ctx
 * @param {Face} face
 */
export function drawCounter(
  ctx,
  { colour, ink, id, elements: [element = "", other], caption, stack, cargo, selected, health },
) {
  const card = (/** @type {number} */ shift) => {
    ctx.beginPath();
    ctx.roundRect(-18 + shift, -14 - shift, WIDTH, 28, 4);
  };
  card(0);
  ctx.save();
  Object.assign(ctx, { shadowColor: "#000a", shadowBlur: 4, shadowOffsetY: 2 });
  fillPath(ctx, colour);
  ctx.restore();
  for (let behind = clamp(stack - 1, 0, 2); behind >= 0; behind--) {
    card(behind * 2.5);
    if (selected && behind === 0) {
      stroke(ctx, DARK, 10);
      stroke(ctx, "#ffd75e", 7.5);
    }
    fillPath(ctx, colour);
    stroke(ctx, DARK, 1.3);
  }
  ctx.beginPath();
  ctx.roundRect(-17.3, 2, 34.6, 11.3, [0, 0, 3.3, 3.3]);
  fillPath(ctx, PAPER);
  write(ctx, caption, { x: other ? 4 : 0, y: 7.7 }, { size: 11, colour: DARK, most: other || stack > 1 ? 23 : 30 });
  if (other) emblem(ctx, other, { x: -8, y: 7.7 }, 0.7);
  const isLong = id.length > SHORT_ID;
  write(
    ctx,
    id,
    { x: isLong ? 3.5 : 6, y: -5.8 },
    { size: id.length > 2 ? 10 : 12.5, colour: ink, most: isLong ? 27 : 21 },
  );
  emblem(ctx, element, { x: isLong ? -13.7 : -10.5, y: -5.8 }, isLong ? 0.55 : 0.9);
  if (health !== undefined) healthBar(ctx, health);

  if (stack > 1) badge(ctx, stack, { x: 19, y: 10 }, 7, [DARK, "#fff"]);
  if (cargo > 0) badge(ctx, cargo, { x: -19, y: 10 }, 1, ["#e6b450", DARK]);
}

/**
 * Below the counter.
 * @param {Context} ctx
 * @param {number} share
 */
function healthBar(ctx, share) {
  ctx.beginPath();
  ctx.roundRect(-16, 14, 32, 6, 2);
  fillPath(ctx, DARK);
  ctx.beginPath();
  ctx.rect(-15, 15.2, Math.max(1.5, 30 * share), 3.6);
  fillPath(ctx, share > 2 / 3 ? "#5fd068" : share > 1 / 3 ? "#ffd23f" : "#ff5a45");
}

/**
 * In the colour that was last written in.
 * @param {Context} ctx
 * @param {string} element
 * @param {Point} at
 * @param {number} scale
 */
function emblem(ctx, element, { x, y }, scale) {
  ctx.save();
  ctx.translate(x, y);
  ctx.scale(scale, scale);
  ctx.fill(new Path2D(EMBLEMS.find(([subjects]) => subjects.test(element))?.[1]));
  ctx.restore();
}

/**
 * @param {Context} ctx
 * @param {number} count
 * @param {Point} at
 * @param {number} rounding
 * @param {[string, string]} colours Its ground and its ink.
 */
function badge(ctx, count, at, rounding, [ground, ink]) {
  ctx.beginPath();
  ctx.roundRect(at.x - 6.5, at.y - 6.5, 13, 13, rounding);
  fillPath(ctx, ground);
  stroke(ctx, ink, 1);
  write(ctx, String(count), at, { size: 10, colour: ink, most: 11 });
}
