/** Loading, sailing and landing by clicks alone, in live games and on top of a sealed draft. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { arrows, field, watchLayers } from "./drafting.js";
import { ROOT, clickOn, demo, expect, hoverOver, press as pressIn, test } from "./fixtures.js";
import { openSeat } from "./playing.js";

/** A column of places: an army on the near shore, a ship beside it, and the far shore beyond some water. */
const strait = ({ ruleset, land, ship, troop, water = 2 }) => `ruleset = "${ruleset}"
fog = false
faction = [{ id = "red", owns = ["0,0", "0,${water + 1}"] }, { id = "blue" }]
unit = [
  { id = 1, name = "Ferry", faction = "red", at = "0,1", troops.${ship} = 1 },
  { id = 2, name = "Army", faction = "red", at = "0,0", troops.${troop} = 1 },
  { id = 9, faction = "blue", at = "0,${water + 3}", troops.${troop} = 1 },
]
[map]
grid = "hex"
rows = ${JSON.stringify([..."l".padEnd(water + 1, "s"), "l", "l", "l"])}
legend = { l = "${land}", s = "sea" }`;

const TACTICS = { ruleset: "peoples-tactics", land: "grass", ship: "cargoship", troop: "infantry" };
const VARIATIONS = [
  { ...TACTICS, ruleset: "sealed-tactics" },
  { ruleset: "medokh-with-ships", land: "plains", ship: "galley", troop: "regiment" },
  { ruleset: "napoleonic-hexes", land: "land", ship: "transport", troop: "infantry" },
];

function openVariation(page, server, game) {
  const text = readFileSync(join(ROOT, "games/variations", game.ruleset, "ruleset.toml"), "utf8");
  return openSeat(page, server, strait({ ...game, ruleset: "ruleset.toml" }), "red", { ruleset: { text } });
}

async function play(page, server, campaign) {
  await pressIn(page.getByRole("banner"), "Ready");
  await page.getByRole("banner").getByRole("button", { name: "Undo ready" }).waitFor();
  await server.call("TurnService/ResolveTurn", { campaign });
}

for (const game of VARIATIONS) {
  test(`${game.ruleset}: load, sail and unload are three buttons`, async ({ page, server }) => {
    const { name, forces, press, expectUnit } = await openVariation(page, server, game);
    await press(/^Ferry/);
    await press("Load Army (2)");
    await expect(forces.getByRole("button", { name: "Load Army (2)" })).toHaveCount(0);
    await clickOn(page, "0,2");
    await expect(field(page)).toHaveValue("1 load 2\n1 move 0,2\n");
    await expect(forces.getByRole("list", { name: "In your draft" })).toContainText("1 move 0,2");
    await press("Unload…");
    await expect(forces.getByLabel("Target").getByRole("option")).toHaveText(["Choose…", /^0,3/]);
    await clickOn(page, "0,3");
    await expect(field(page)).toHaveValue("1 load 2\n1 move 0,2\n1 unload 2 0,3\n");
    await play(page, server, name);
    await expectUnit("2", { at: "0,3" });
  });
}

test("a drafted passenger storms a shore, with the odds of a landing", async ({ page, server }) => {
  const text = readFileSync(join(ROOT, "games/variations/sealed-tactics/ruleset.toml"), "utf8");
  const scenario = strait({ ...TACTICS, ruleset: "ruleset.toml" })
    .replace('at = "0,5"', 'at = "0,3"')
    .replace('{ id = "blue" }', '{ id = "blue", stance.red = "war" }');
  const { forces, dialog, press, agree } = await openSeat(page, server, scenario, "red", { ruleset: { text } });
  await press(/^Army/);
  await press("Board Ferry (1)");
  await expect(forces).toContainText("It travels aboard");
  await clickOn(page, "0,3");
  await expect(dialog).toContainText(/Army \(2\) against .*\(9\) at 0,3.*Chance to win/);
  await pressIn(dialog, "Go to 0,2 and land Army (2)");
  await press("Take back 1 unload");
  await press("Unload…");
  await clickOn(page, "0,3");
  await expect(dialog.getByRole("row", { name: "Army (2)" })).toContainText("landing ×0.5");
  await agree();
  await expect(field(page)).toHaveValue("1 load 2\n1 move 0,2\n1 unload 2 0,3\n");
});

test("two passengers storm a shore one after another, on a phone on its side", async ({ page, server }) => {
  await page.setViewportSize({ width: 640, height: 360 });
  const game = VARIATIONS[1];
  const text = readFileSync(join(ROOT, "games/variations", game.ruleset, "ruleset.toml"), "utf8");
  const scenario = strait({ ...game, ruleset: "ruleset.toml" })
    .replace('at = "0,5"', 'at = "0,3"')
    .replace('{ id = "blue" }', '{ id = "blue", stance.red = "war" }')
    .replace("{ id = 9", '{ id = 3, name = "Guard", faction = "red", at = "0,0", troops.regiment = 2 },\n{ id = 9');
  const { forces, dialog, preview, notices, press } = await openSeat(page, server, scenario, "red", {
    ruleset: { text },
  });
  await press(/^Ferry/);
  await press("Load…");
  await press("Army (2)");
  await expect(notices).toContainText("In your draft: 1 load 2.");
  await press("Load Guard (3)");
  await expect(forces).toContainText("weighs 3 with your draft, of 5");
  await hoverOver(page, "0,3");
  await expect(preview.getByText(/Chances to win: Army \(2\) \d+% and Guard \(3\) \d+%/)).toBeVisible();
  await clickOn(page, "0,3");
  await expect(dialog).toContainText(/2 battles, one after another.*Army \(2\) against.*Guard \(3\) against/);
  await expect(dialog.getByRole("heading")).toBeInViewport();
  await expect(dialog.getByRole("button")).toHaveCount(4);
  for (const button of await dialog.getByRole("button").all()) await expect(button).toBeInViewport({ ratio: 1 });
  await watchLayers(page);
  await pressIn(dialog, "Go to 0,2 and land Guard (3)");
  await expect.poll(() => arrows(page)).toEqual(["0,0 0,1", "0,0 0,1", "0,1 0,2", "0,2 0,3"]);
});

test("Napoleonic: an army boards, and its fleet is pointed at one shore and then at another", async ({
  page,
  server,
}) => {
  const { name, forces, dialog, preview, press, expectUnit } = await openSeat(
    page,
    server,
    demo("napoleonic"),
    "france",
  );
  await press(/^Army of the Coast/);
  await press("Board Brest Fleet (5)");
  await expect(forces.getByRole("button", { name: "Go ashore…" })).toBeVisible();
  await expect(forces.getByRole("button", { name: "Move…", exact: true })).toHaveCount(0);
  await press("All forces");
  await press(/^Brest Fleet/);
  await clickOn(page, "normandy");
  await pressIn(dialog, "Go to The Channel and land Army of the Coast (4)");
  await expect(field(page)).toHaveValue("5 load 4\n5 move channel\n5 unload 4 normandy\n");

  await hoverOver(page, "gascony");
  await expect(preview).toContainText("Land Army of the Coast (4) at Gascony");
  await clickOn(page, "gascony");
  await pressIn(dialog, "Land Army of the Coast (4)");
  await expect(field(page)).toHaveValue("5 load 4\n5 hold\n5 unload 4 gascony\n");
  await play(page, server, name);
  await server.call("TurnService/ResolveTurn", { campaign: name, turn: 1, takeDefaults: true });
  await expectUnit("4", { at: "gascony" });
});

test("live: an army is pointed at its ship, and then at the far shore", async ({ page, server }) => {
  const { forces, dialog, press, expectUnit } = await openSeat(page, server, strait(TACTICS), "red");
  await press(/^Army/);
  await clickOn(page, "0,1");
  await pressIn(dialog, "Board Ferry (1)");
  await expect(forces.getByRole("button", { name: "Go ashore…" })).toBeVisible();
  await clickOn(page, "0,3");
  await expect(forces).toContainText(/Cargo weighs 1, of 100/);
  await pressIn(dialog, "Go to 0,2 and land Army (2)");
  await expectUnit("2", { at: "0,3" });

  await page.getByRole("tab", { name: "Reports" }).click();
  const lifts = page.getByRole("group").filter({ hasText: "All your boardings and landings" });
  await lifts.click();
  await expect(lifts.getByRole("listitem")).toHaveText([/Army \(2\).*0,3.*Turn 1/, /Army \(2\).*Ferry \(1\).*Turn 1/]);
});

test("live: a passenger goes ashore, and a shore beyond reach is made for", async ({ page, server }) => {
  const scenario = strait({ ...TACTICS, water: 9 }).replace('"red", at = "0,0"', '"red", aboard = "1"');
  const { dialog, press, agree, expectUnit } = await openSeat(page, server, scenario, "red");
  await press(/^Ferry/);
  await clickOn(page, "0,10");
  await expect(dialog).toContainText(/To 0,9.*too far for a landing in this turn/);
  await pressIn(dialog, "Cancel");
  await press(/^Army/);
  await press("Go ashore…");
  await clickOn(page, "0,0");
  await agree();
  await expectUnit("2", { at: "0,0" });
});

test("a part that the draft splits off, and a unit that it builds, are given orders", async ({ page, server }) => {
  const { name, forces, press, expectUnit } = await openSeat(page, server, demo("medokh"), "marches");
  await press("Build…");
  await forces.getByLabel("regiment").fill("1");
  await clickOn(page, "3,7");
  // The treasury had the price of one regiment.
  await expect(forces.getByRole("button", { name: "New unit (marches-1-1)" })).toBeVisible();
  await expect(forces.getByRole("button", { name: "Build…" })).toHaveCount(0);
  await press(/^Host of the Marches/);
  await press("Split…");
  await press("Give order");
  for (const [id, place] of Object.entries({ "1-a": "3,6", "marches-1-1": "3,8" })) {
    await press(`New unit (${id})`);
    await forces.getByRole("button", { name: "Move…", exact: true }).waitFor();
    await clickOn(page, place);
    await expect(forces.getByRole("list", { name: "In your draft" })).toContainText(`${id} move ${place}`);
  }
  await press("Take back build");
  await expect(field(page)).toHaveValue("1 split a regiment=1\n1-a move 3,6\n");
  await play(page, server, name);
  await expectUnit("1-a", { at: "3,6" });
});
