// A bot for any game, which marches at the normal pace and then attacks. Usage: node bot.js INVITATION-LINK
import { connect, DaymarchError, file } from "daymarch-client";

const game = await (await connect(process.argv[2])).follow();

/** Attacks if it can; else marches on an enemy; else on to ground that is not its own. @param {string} unit */
async function orderFor(unit) {
  const stances = game.factions.get(game.faction)?.stances ?? {};
  const enemies = [...game.units.values()].filter((other) => stances[other.faction] === "war").map(({ at }) => at);
  let best = { score: -1, order: `${unit} hold` };
  for (const { kind, places, template } of (await game.listActions({ unit })).actions) {
    for (const place of kind === "attack" || (kind === "move" && !template.includes(" pace=")) ? places : []) {
      const isOwn = game.places.get(place)?.owner === game.faction;
      const score = kind === "attack" ? 3 : enemies.includes(place) ? 2 : Number(!isOwn);
      if (score > best.score) best = { score, order: template.replace("{place}", place) };
    }
  }
  // In some games a unit starts a battle only if it has been set to.
  const traits = best.score >= 2 ? game.rules.triggers.flatMap((trigger) => trigger.traits) : [];
  return [...traits.map((trait) => `${unit} set ${trait}`), best.order].join("\n");
}

while (await game.waitForGo()) {
  try {
    for (const { id, text, choices } of game.myQuestions) {
      await game.answerQuestion({ question: id, answer: choices[0] });
      console.log(`Answered ${choices[0]}: ${text}`);
    }
    if (!game.isMyGo) continue;
    const orders = await Promise.all(game.myUnits.map((unit) => orderFor(unit.id)));
    orders.sort((a, b) => Number(a.includes(" attack ")) - Number(b.includes(" attack ")));
    const verdicts = (await game.submitOrders({ file: file(orders.join("\n")) })).orders;
    for (const { text, message } of verdicts) console.log(`Turn ${game.turn}: ${text}`, message);
    await game.markReady();
  } catch (error) {
    // A deadline or another player may have come first. The next wait catches up.
    if (!(error instanceof DaymarchError && error.isOutdated)) throw error;
  }
}
