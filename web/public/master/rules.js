/** Replacing the campaign's ruleset, now or from a later turn. */

/** @import { GameUi } from "../page/ui.js" */

import { ask, fill, h } from "../core/dom.js";
import { attempt } from "../core/notices.js";
import { button, field, form, menu, optionalFigure, textOrFile } from "./forms.js";
import { live, section, untilOver } from "./section.js";

const ABOUT =
  "A whole ruleset, or changes to a built-in game. It is checked against the world before anything changes.";

/** A ruleset that is a built-in game as it stands, to which changes can be added. @param {string} id */
const variationOf = (id) => `id = "${id}"\nextends = "${id}"\n`;

/**
 * @param {GameUi} ui
 * @param {number} fromTurn
 */
function waitingRules({ game }, fromTurn) {
  const withdraw = async () => {
    const body = h("p", {}, "They are dropped, and the rules before them go on.");
    if (!(await ask({ title: `Withdraw the rules for turn ${fromTurn}?`, body, yes: "Withdraw" }))) return;
    await attempt(game.change("CorrectionService/ReviseRules", { fromTurn }));
  };
  const control = button("Withdraw", withdraw, { "aria-label": `Withdraw the rules for turn ${fromTurn}` });
  return h("li", { class: "row spread" }, `New rules hold from turn ${fromTurn}.`, control);
}

/** @param {GameUi} ui */
export function rules(ui) {
  const { game } = ui;
  const source = textOrFile("New rules", 'id = "mud"\nextends = "GAME"\nKEY = VALUE');
  const [inForce, waiting, starter, from] = [h("p"), h("ul", { class: "list" }), h("div"), optionalFigure({ min: 1 })];
  source.text.required = true;
  live(game, () => {
    const { turn, newRulesFrom = [] } = game.status;
    inForce.textContent = `In force: ${game.rules.name} (${game.rules.id}). The tab War has its rulebook.`;
    from.min = from.placeholder = String(turn);
    fill(
      waiting,
      newRulesFrom.map((first) => waitingRules(ui, first)),
    );
  });

  const send = async () => {
    const [ruleset, fromTurn] = [await source.read(game.api), from.valueAsNumber || 0];
    // With no file, the call would withdraw rules.
    if (!ruleset) return h("p", { class: "bad", role: "alert" }, "Type the rules, or choose a file.");
    const revised = await game.change("CorrectionService/ReviseRules", { ruleset, fromTurn });
    return h("p", { class: "good" }, `The new rules hold from turn ${revised.fromTurn}.`);
  };
  const controls = [
    h("p", { class: "muted" }, ABOUT),
    starter,
    source.controls,
    field("From turn", from, "If empty, at once. Sealed orders are then checked again."),
    h("div", {}, h("button", { class: "primary" }, "Revise the rules")),
  ];
  const part = section("Rules", {}, inForce, waiting, form(controls, send, source.text));

  const offerGames = async () => {
    const { games } = await game.api.about({}).call("CampaignService/ListGames");
    const choice = menu([["", "Choose…"], ...games.map(({ id, name = id }) => [id, name])]);
    choice.addEventListener("change", () => {
      const changes = source.text.value.replace(/^id = .*\nextends = .*\n?/, "");
      if (choice.value) source.text.value = variationOf(choice.value) + changes;
    });
    fill(starter, field("Start from a built-in game", choice));
  };
  part.addEventListener("toggle", () => part.open && !starter.hasChildNodes() && attempt(offerGames()));
  return untilOver(game, part);
}
