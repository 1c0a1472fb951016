/**
 * The API's messages that several parts share, as JSON has them: a field at its default is absent.
 * `proto/daymarch/v1` says what each field means.
 */

/** @typedef {{grid: string, layout?: string, wrap?: string, width?: number, height?: number}} Board */
/** @typedef {{west?: number, north?: number, east?: number, south?: number}} Viewport */
/** @typedef {{name?: string, value?: number, borders?: string[], position?: number[]}} Territory */
/**
 * @typedef {{id: string, terrain?: string[], owner?: string, seen?: boolean, roads?: string[], rivers?: string[],
 *   territory?: Territory, values?: Record<string, number>, lastSeen?: number}} Place
 */
/**
 * @typedef {{id: string, name?: string, stances?: Record<string, string>, traits?: string[],
 *   values?: Record<string, number>, shares?: string[]}} Faction
 */
/**
 * @typedef {{id: string, faction: string, at: string, aboard?: string, troops: Record<string, number>, name?: string,
 *   traits?: string[], values?: Record<string, number>, points?: number, leader?: string, standing?: string}} Unit
 */

/** @typedef {{word: string, symbol: string, colour: string, derived?: boolean}} Terrain */
/**
 * @typedef {{word: string, element: string, classes?: string[], moves?: number, weight?: number, carries?: number,
 *   attack?: number, defence?: number, toughness?: number, stamina?: number, price?: number}} Troop
 */
/** @typedef {{id: string, says: string, house?: boolean, housePart?: string}} Clause */
/** @typedef {{x?: number, y?: number}} Point */
/** @typedef {{columns?: number, rows?: number}} Offset */
/**
 * @typedef {{directions: {word: string, fromEven: Offset, fromOdd: Offset}[], byRow?: boolean, pitch: Point,
 *   oddShift?: Point, corners: Point[]}} Geometry
 */
/**
 * @typedef {{id: string, name: string, scale: number, mode: string, orders: string[], terrain: Terrain[], troops: Troop[],
 *   unitTraits?: {words: string[], exclusive?: boolean, defaults?: string[], chosen?: boolean}[],
 *   paces?: {word: string, rule: string, percent: number}[], building?: {treasury: string}, clauses: Clause[], placeValues?: {word: string}[],
 *   board: Board, geometry?: Geometry}} Rules
 */

/**
 * @typedef {{file?: string, line?: number, faction?: string, outcome: string, reason?: string, rule?: string,
 *   message?: string, text?: string, warnings?: string[], endsAt?: string, seat?: string}} Verdict
 */
/** @typedef {{line: number, text?: string, why: string}} PassedOver A line that is not read as an order. */
/** @typedef {{unit: string, faction: string, troops?: Record<string, number>, lost?: Record<string, number>}} Fighter */
/**
 * @typedef {{at: string, result?: string, winner?: string, turn?: number, kind?: string, rule?: string,
 *   attackers?: Fighter[], defenders?: Fighter[], rounds?: {attacker: number, defender: number}[]}} Battle
 */
/**
 * @typedef {{kind: string, turn?: number, message?: string, rule?: string, reason?: string, faction?: string,
 *   unit?: string, otherUnit?: string, places?: string[], troops?: Record<string, number>,
 *   values?: Record<string, number>, battle?: Battle, cost?: number,
 *   roll?: {purpose: string, sides: number, rolled?: number, needed?: number}}} GameEvent
 */
/** @typedef {{number: string, event?: GameEvent, order?: Verdict}} FeedItem */

/** @typedef {{id: string, faction?: string, text: string, choices?: string[], sheet?: Battle}} Question */
/** @typedef {{turn?: number, text: string}} ReportMessage */
/**
 * @typedef {{id: string, faction?: string, role: string, occupant: string, token?: string, ready?: boolean,
 *   attendance?: string, missed?: number, units?: string[]}} Seat
 */
/**
 * @typedef {{name: string, ruleset: string, mode: string, turn: number, state: string, go?: string, faction?: string,
 *   seat?: string, revision?: string, deadline?: string, seats?: Seat[], heldBecause?: string, hash?: string,
 *   notes?: string[], settings?: {schedule?: string, resolveWhenReady?: boolean, review?: boolean},
 *   ending?: {turn?: number, winners?: string[], because?: string}}} Status
 */

/**
 * What a map shows: the world now, or as a report has it.
 * @typedef {{places: Map<string, Place>, units: Map<string, Unit>, factions: Map<string, Faction>}} Scene
 */

export {};
