/** Entering orders that players have sent some other way, for any number of factions at once. */

/** @import { GameUi } from "../page/ui.js" */

import { h } from "../core/dom.js";
import { counted } from "../core/words.js";
import { checkbox, form, textOrFile, tick } from "./forms.js";
import { passedOver, titled, verdicts } from "./lists.js";
import { section, untilOver } from "./section.js";

/** @param {GameUi} ui */
export function orders({ game }) {
  const [source, amend] = [textOrFile("Orders to enter", "faction ID\nORDER\nORDER"), checkbox()];
  source.text.required = true;
  /** @param {string} pressed */
  const send = async (pressed) => {
    const { turn } = game.status;
    const [request, isReal] = [{ file: await source.read(game.api), amend: amend.checked }, pressed === "submit"];
    const answer = await (isReal
      ? game.change("TurnService/SubmitOrders", { turn, ...request })
      : game.api.call("MovementService/CheckOrders", request));
    const all = answer.orders ?? [];
    const refused = all.filter(({ outcome }) => outcome === "OUTCOME_REFUSED").length;
    // Live orders are final, so a second press must not play them again.
    if (isReal && (refused === 0 || (!game.isSealed && refused < all.length))) source.clear(request.file);
    const result = `${counted(all.length - refused, "order")} ${isReal ? "taken" : "would be taken"}, and ${refused} refused.`;
    return [
      h("p", { class: refused > 0 ? "bad" : "good" }, result),
      verdicts(game, all),
      titled("Passed over: these are not read as orders", passedOver(answer.passedOver)),
      titled("Orders that fall", verdicts(game, answer.dropped)),
    ];
  };
  const effect = game.isSealed ? "They replace that faction's orders." : "They run at once, and are final.";
  const controls = [
    h("p", { class: "muted" }, `Put each faction's orders under its own line, or choose a saved mail. ${effect}`),
    source.controls,
    game.isSealed && tick("Replace only those of the units that are named", amend),
    h("div", { class: "row" }, h("button", {}, "Check orders"), h("button", { value: "submit" }, "Enter orders")),
  ];
  return untilOver(game, section("Enter orders", {}, form(controls, send, source.text)));
}
