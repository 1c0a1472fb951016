/** A battle, fought or only weighed up: its sides, and what decided it. Old records have only troops and losses. */

/** @import * as T from "#api" */
/** @import { Child } from "../core/dom.js" */
/** @import { Game } from "../core/game.js" */

import { h } from "../core/dom.js";
import { counted, percent, points, size, troop as troopCount, troops } from "../core/words.js";

/** @typedef {(id: string | undefined) => T.Received<"Clause"> | undefined} Rulebook */

/** The rounds of a longer battle start folded away. */
const MOST_OPEN_ROUNDS = 4;

/** @type {Record<string, string>} The modifiers whose kind does not say what they are. */
const MODIFIERS = {
  exposure: "losses",
  ambush: "ambush: first losses",
  "no-target": "troops with no target: strength",
};

/**
 * @param {"th" | "td"} tag
 * @param {(Child | Child[])[]} cells One that is false is left out.
 */
const row = (tag, cells) =>
  h(
    "tr",
    {},
    cells.map((cell) => cell !== false && h(tag, {}, cell)),
  );

/** @param {T.Received<"Battle.Modifier">} modifier */
const modifierInWords = ({ kind = "", percent = 0, rule }) =>
  `${MODIFIERS[kind] ?? kind} ×${points(percent / 100)}${rule ? ` (${rule})` : ""}`;

/**
 * In a narrow column, a line breaks between two types and not after a number.
 * @param {Record<string, number>} [all]
 */
const troopsInColumn = (all) =>
  troops(all)
    .split(/(?<=,) /)
    .flatMap((type) => [h("span", { class: "troop" }, type), " "]);

/**
 * On a sheet, a unit also has the alias by which the other side's sheet names it.
 * @param {T.Fighter} fighter
 */
export const fighterName = ({ unit, title = unit, alias }) => (alias ? `${title}, to others ${alias}` : title);

/** @param {T.Fighter} fighter */
function fate({ troops: had, lost, damage = 0, health, fullHealth, destroyed }) {
  const end =
    health === 0 || size({ troops: lost }) === size({ troops: had }) ? "destroyed" : "destroyed for want of a retreat";
  const wound = health !== undefined && `${damage} damage, ${health} of ${fullHealth} health left`;
  return [...(wound ? [wound] : troopsInColumn(lost)), destroyed && h("small", { class: "bad" }, end)];
}

/**
 * The units on both sides, with their strengths and modifiers, and then the clauses behind those.
 * @param {Game} game
 * @param {T.Battle} battle
 * @param {{isFought: boolean, rulebook?: Rulebook}} how
 */
export function sides(game, battle, { isFought, rulebook = (id) => game.clause(id) }) {
  const { attackers = [], defenders = [], attack = 0, defence = 0 } = battle;
  const hasStrengths = attack + defence > 0;
  /** @type {(name: string, fighters: T.Fighter[], total: number) => Child[]} */
  const side = (name, fighters, total) => [
    row("th", [name, isFought ? "Went in with" : "Troops", hasStrengths && "Strength", isFought && "Lost"]),
    ...fighters.map((one) =>
      row("td", [
        [
          `${one.title ?? one.unit} of ${game.factionName(one.faction)}`,
          one.alias && h("small", {}, `to others ${one.alias}`),
        ],
        [...troopsInColumn(one.troops), ...(one.modifiers ?? []).map((each) => h("small", {}, modifierInWords(each)))],
        hasStrengths && points(one.strength),
        isFought && fate(one),
      ]),
    ),
    hasStrengths && fighters.length > 1 && row("td", ["In all", "", h("strong", {}, points(total)), isFought && ""]),
  ];
  const cited = new Set(
    [...attackers, ...defenders].flatMap(({ modifiers = [] }) => modifiers.map(({ rule }) => rule)),
  );
  const clauses = [...cited].flatMap((id) => rulebook(id) ?? []);
  return h(
    "div",
    { class: "battle" },
    h("table", {}, side("Attackers", attackers, attack), side("Defenders", defenders, defence)),
    clauses.map(({ id, says }) => h("p", { class: "muted" }, `${id}: ${says}`)),
  );
}

/**
 * How a battle was decided, in a sentence or two. Empty if the record does not say.
 * @param {T.Battle} battle
 */
export function decision({ attack = 0, defence = 0, dice = [], rounds = [], column, outcome, brokeOff }) {
  const { sides = 1, needed, faces: [face] = [] } = dice.find(({ side }) => !side) ?? {};
  const length = rounds.length || (dice.findLast(({ side }) => side)?.round ?? 0);
  const sentences = [
    attack + defence > 0 && `Strength ${points(attack)} against ${points(defence)}.`,
    column && `Column ${column}${outcome ? `, die ${face}: result ${outcome}` : ""}.`,
    needed !== undefined &&
      `The attackers' chance was ${percent(needed / sides, 2)}, and the roll ${percent((face - 1) / sides, 2)}: they win below it.`,
    length > 0 && `${brokeOff ? "The attackers broke off after" : "It lasted"} ${counted(length, "round")}.`,
    length === 0 && brokeOff && "The attackers broke off.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * A face just above a figure with a fraction may have hit or not, so it is marked as neither.
 * @param {T.Received<"Battle.Dice">} dice
 */
function throwRow({ side, troop, count = "0", needed = 0, faces = [], hits = "0" }) {
  const die = (/** @type {number} */ face) => {
    const kind = face <= needed ? "die hit" : face < needed + 1 ? "die" : "die miss";
    return [h("span", { class: kind }, face), " "];
  };
  const who = [troopCount(Number(count), troop ?? ""), h("small", {}, side)];
  return row("td", [who, `≤ ${points(needed)}`, faces.length > 0 ? faces.flatMap(die) : "not listed", hits]);
}

/** @param {T.Battle} battle */
function roundsOf({ rounds = [], dice = [] }) {
  const thrown = Map.groupBy(
    dice.filter(({ side }) => side),
    ({ round }) => round,
  );
  const rows = [
    rounds.length > 0 && row("th", ["Round", "Attackers' roll", "Defenders' roll"]),
    ...rounds.map(({ attacker, defender }, index) => row("td", [index + 1, `${attacker}%`, `${defender}%`])),
    ...[...thrown].flatMap(([round, all]) => [
      row("th", [`Round ${round}`, "Needs", "Dice", "Hits"]),
      ...all.map(throwRow),
    ]),
  ];
  const length = rounds.length + thrown.size;
  const attributes = { class: "battle", open: length <= MOST_OPEN_ROUNDS };
  return length > 0 && h("details", attributes, h("summary", {}, "Round by round"), h("table", {}, rows));
}

/**
 * @param {Game} game
 * @param {T.Battle} battle
 * @param {Rulebook} [rulebook]
 */
export const record = (game, battle, rulebook) => [sides(game, battle, { isFought: true, rulebook }), roundsOf(battle)];
