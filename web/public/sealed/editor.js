/** The order text, with a mark beside each line's number and the verdicts below. */

/** @import * as T from "#api" */
/** @import { GameUi } from "../page/ui.js" */
/** @import { Check } from "./checks.js" */
/** @import { Draft } from "./draft.js" */

import { fill, h } from "../core/dom.js";
import { unitName } from "../core/words.js";
import { prospects } from "../page/odds.js";
import { isPetition, isRefused } from "../page/order-text.js";

const FEWEST_ROWS = 6;
const PASSED_OVER = { mark: "–", word: "Passed over", tone: "warning", notes: [] };

/**
 * @param {T.Verdict} verdict
 * @param {Check} check
 */
function judge(verdict, { warnings = [] }) {
  const clashes = warnings.filter(({ line }) => line && line === verdict.line && !isRefused(verdict));
  const notes = [...(verdict.warnings ?? []), ...clashes.map(({ message }) => message)];
  if (isRefused(verdict)) return { mark: "✗", word: "Refused", tone: "bad", notes };
  if (isPetition(verdict)) return { mark: "✓", word: "Petition", tone: "good", notes };
  if (verdict.reason || notes.length > 0) return { mark: "!", word: "Take care", tone: "warning", notes };
  return { mark: "✓", word: "Good", tone: "good", notes };
}

export class Editor {
  #ui;
  #numbers = h("div", { class: "numbers", "aria-hidden": "true" });
  #verdicts = h("div", { id: "verdicts" });
  #field = h("textarea", {
    "aria-label": "Order text",
    placeholder: "One order a line. Type here,\nor pick a unit on the map.",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "off",
    autocomplete: "off",
  });
  /** @type {Check | undefined} */
  #shown;

  /**
   * @param {GameUi} ui
   * @param {(text: string) => void} typed
   */
  constructor(ui, typed) {
    this.#ui = ui;
    this.#field.addEventListener("input", () => typed(this.#field.value));
    this.element = h("div", {}, h("div", { class: "order-text" }, this.#numbers, this.#field), this.#verdicts);
  }

  /** @param {Draft} draft */
  draw({ text, check, isChecked }) {
    if (this.#field.value !== text) this.#field.value = text;
    const [lines, checked] = [text.split("\n"), check?.text.split("\n")];
    const marks = new Map(check?.orders?.map((verdict) => [verdict.line, judge(verdict, check)]));
    check?.passedOver?.forEach(({ line }) => marks.set(line, PASSED_OVER));
    const numbers = lines.map((line, index) => {
      const judged = checked?.[index] === line ? marks.get(index + 1) : undefined;
      return h("div", { class: judged?.tone }, `${index + 1} ${judged?.mark ?? " "}`);
    });
    fill(this.#numbers, numbers);
    this.#field.rows = Math.max(FEWEST_ROWS, lines.length + 1);
    this.#verdicts.setAttribute("aria-busy", String(!isChecked));
    if (check !== this.#shown) fill(this.#verdicts, check && this.#findings(check));
    this.#shown = check;
  }

  /** @param {Check} check */
  #findings(check) {
    const { orders = [], standing = [], passedOver = [], warnings = [] } = check;
    const list = (/** @type {T.Verdict[]} */ verdicts, /** @type {string} */ name) =>
      h(
        "ul",
        { class: "list", "aria-label": name },
        verdicts.map((verdict) => this.#verdict(verdict, check)),
      );
    const idle = warnings.flatMap(({ code, unit = "" }) => (code === "IDLE" && this.#ui.game.units.get(unit)) || []);
    const others = warnings.filter(({ code, line }) => code !== "IDLE" && !line);
    return [
      list(orders, "Verdicts"),
      passedOver.length > 0 && h("h3", {}, "Passed over: these are not read as orders"),
      h(
        "ul",
        { class: "list", "aria-label": "Passed over" },
        passedOver.map((line) => this.#passed(line)),
      ),
      ...(standing.length > 0 ? [h("h3", {}, "Standing orders"), list(standing, "Standing orders")] : []),
      ...others.map(({ message }) => h("p", { class: "warning" }, message)),
      idle.length > 0 && h("h3", {}, "Without orders"),
      h(
        "div",
        { class: "row", role: "group", "aria-label": "Units without orders" },
        idle.map((unit) => h("button", { onclick: () => this.#pick(unit) }, unitName(unit))),
      ),
    ];
  }

  /**
   * @param {T.Verdict} verdict
   * @param {Check} check
   */
  #verdict(verdict, check) {
    const { line, text, message, rule } = verdict;
    const { mark, word, tone, notes } = judge(verdict, check);
    const onclick = () => this.#goTo(verdict);
    const label = `${line ? `Line ${line}` : "Standing order"}: ${word}`;
    const { game } = this.#ui;
    const says = game.clause(rule)?.says;
    const battles = (check.battles ?? []).flatMap(
      (one) => (line && one.line === line && one.file === verdict.file && one.odds) || [],
    );
    return h(
      "li",
      { class: "verdict" },
      h("button", { class: `plain ${tone}`, "aria-label": label, "data-key": label, onclick }, `${line ?? ""} ${mark}`),
      h(
        "div",
        {},
        h("code", {}, text),
        h("div", { class: tone === "good" ? "muted" : tone }, message, " ", rule && h("abbr", { title: says }, rule)),
        notes.map((note) => h("div", { class: "warning" }, note)),
        battles.map((odds) => h("div", {}, prospects(game, [odds]).slice(0, 2).join(" "))),
      ),
    );
  }

  /** @param {T.Received<"PassedOver">} passed */
  #passed({ line, text, why }) {
    const label = `Line ${line}: ${PASSED_OVER.word}`;
    const attributes = {
      class: "plain warning",
      "aria-label": label,
      "data-key": label,
      onclick: () => this.#goTo({ line }),
    };
    return h(
      "li",
      { class: "verdict" },
      h("button", attributes, `${line} ${PASSED_OVER.mark}`),
      h("div", {}, h("code", {}, text), h("div", { class: "warning" }, why)),
    );
  }

  /** Selects a verdict's line, and shows where it leads. @param {Pick<T.Verdict, "line" | "endsAt">} verdict */
  #goTo({ line, endsAt }) {
    if (endsAt) this.#ui.map.reveal(endsAt);
    if (!line) return;
    const lines = this.#field.value.split("\n").slice(0, line);
    const end = lines.join("\n").length;
    this.#field.focus();
    this.#field.setSelectionRange(end - lines[lines.length - 1].length, end);
  }

  /** @param {T.Unit} unit */
  #pick({ id, at }) {
    this.#ui.select({ unit: id, place: at });
    this.#ui.map.reveal(at);
  }
}
