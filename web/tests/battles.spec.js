/** Weighing up a battle, choosing how to fight it, and reading how it went. */

import { clickOn, expect, hoverOver, test } from "./fixtures.js";
import { openSeat } from "./playing.js";

const WOOD = `
ruleset = "hex-and-counter"
faction = [{ id = "red", stance.blue = "war" }, { id = "blue" }]
unit = [
  { id = "1", faction = "red", at = "0,1", troops.armour = 1 },
  { id = "2", faction = "red", at = "3,0", troops.armour = 1 },
  { id = "3", faction = "red", at = "3,2", troops.armour = 1 },
  { id = "4", faction = "red", at = "0,0", troops.infantry = 1 },
  { id = "5", faction = "red", at = "0,2", troops.cavalry = 1, arrives = 2 },
  { id = "7", faction = "blue", at = "3,1", troops.militia = 1 },
  { id = "8", faction = "blue", at = "7,1", troops.militia = 1 },
]
[map]
grid = "hex"
rows = [". . . . . . . .", ". . . w . . . .", ". . . . . . . ."]
legend = { "." = "clear", w = "woods" }
`;

const COAST = `
ruleset = "world-war"
faction = [
  { id = "red", stance.blue = "war", owns = ["home", "rear", "border"], values.treasury = 30 },
  { id = "blue", owns = ["front", "beyond"] },
]
unit = [
  { id = "1", faction = "red", at = "border", troops = { infantry = 10, artillery = 2, armour = 8 } },
  { id = "2", faction = "red", at = "rear", troops.fighter = 2 },
  { id = "3", faction = "red", at = "gulf", troops = { transport = 1, carrier = 1, fighter = 1 } },
  { id = "4", faction = "red", troops.infantry = 1, aboard = "3" },
  { id = "5", faction = "red", at = "home", troops.infantry = 1 },
  { id = "7", faction = "blue", at = "front", troops.infantry = 2 },
  { id = "8", faction = "blue", at = "beyond", troops.infantry = 1 },
]
[map]
grid = "territories"
territory = [
  { id = "rear", terrain = "land", borders = ["home"] },
  { id = "home", terrain = "land factory", value = 3, borders = ["border", "gulf"] },
  { id = "border", terrain = "land", borders = ["front", "gulf"] },
  { id = "front", terrain = "land", borders = ["beyond", "gulf"] },
  { id = "beyond", terrain = "land" },
  { id = "gulf", terrain = "sea" },
]
`;

test("a turn of Hex and Counter: a joint attack, an advance and a reinforcement", async ({ page, server }) => {
  const { name, forces, dialog, preview, press, agree, expectUnit } = await openSeat(page, server, WOOD, "red");
  await expect(forces.getByRole("list", { name: "Reinforcements" })).toContainText("Turn 2 · 1 cavalry at 0,2");
  await clickOn(page, "0,1");
  await expect(forces.getByRole("row", { name: "1 armour" }).getByRole("cell")).toHaveText(["1 armour", "8", "5", "6"]);
  await clickOn(page, "2,1");
  await agree();
  await expect(forces.getByRole("heading", { name: "2,1" })).toBeVisible();
  await expect(page.locator("#page")).not.toContainText(/orders left|Fatigue/);

  // Woods double the militia's 2. At 2:1 three faces of six win, and in the exchange both counters are lost.
  await expect(forces.getByRole("button", { name: "Attack…" })).toBeVisible();
  await hoverOver(page, "3,1");
  await expect(preview).toContainText(/Chance to win: 50%.*\(exact\)Strength 8 against 4. Column 2:1/);
  await clickOn(page, "3,1");
  await expect(dialog.getByRole("row", { name: "(7) of blue" })).toContainText("defence ×2 (HC-7)");
  await expect(dialog.getByRole("group").locator("label")).toHaveText([/\(2\) /, /\(3\) /, "All of them"]);
  await expect(dialog.getByLabel("Break off")).toBeHidden();
  await expect(dialog).toContainText("none of your units can move in this turn (HC-3)");
  await dialog.getByLabel("armour at 3,0").check();
  await expect(dialog).toContainText("Strength 16 against 4. Column 4:1");
  await dialog.getByLabel("All of them").check();
  await expect(dialog).toContainText(/Chance to win: 100%.*Column 6:1.*1 attack 3,1 with 2 3/);
  await agree();

  const outcome = forces.getByRole("region", { name: "Your attack" });
  await expect(outcome).toContainText(/Column 6:1, die (1: result DR|[2-6]: result DE)/);
  await expect(outcome.getByRole("button", { name: "Advance" })).toHaveCount(3);
  await press("Advance Armour (3)");
  await agree();
  await expectUnit("3", { at: "3,1" });
  await expect(outcome.getByRole("button", { name: "Advance" })).toHaveText([
    "Advance Armour (1)",
    "Advance Armour (2)",
  ]);

  await page.getByRole("button", { name: "End turn" }).click();
  await expect(page.getByRole("banner")).toContainText("The go of blue");
  await server.call("TurnService/ResolveTurn", { campaign: name });
  await press("All forces");
  await expect(forces.getByRole("list", { name: "Units" })).toContainText("1 cavalry at 0,2");
  await expect(forces.getByRole("list", { name: "Reinforcements" })).toHaveCount(0);
});

test("a turn of World War: a build, a sequence of losses, and an attack by land, sea and air", async ({
  page,
  server,
}) => {
  const { forces, dialog, notices, press, agree, expectUnit } = await openSeat(page, server, COAST, "red");
  await press("Build…");
  await forces.getByLabel("infantry").fill("2");
  await forces.getByLabel("artillery").fill("1");
  await forces.getByLabel("fighter").fill("1");
  await expect(forces).toContainText("Cost: 20. Treasury: 30.");
  await clickOn(page, "home");
  await agree();
  await expectUnit("red-1-1", { at: "home", troops: { infantry: 2, artillery: 1, fighter: 1 } });

  await clickOn(page, "border");
  await press("Lose…");
  await press(/^artillery$/);
  await press(/^armour$/);
  await press("Give order");
  await agree();
  await expect(forces).toContainText("Loses first artillery, then armour");

  // Each artillery raises an infantry: 10 + 2 × 2 + 8 × 3 + 2.
  await clickOn(page, "front");
  await expect(dialog).toContainText(/\(estimated\)Strength 40 against 4/);
  await expect(dialog.getByRole("group").locator("label")).toHaveText([
    /^Fighters \(2\) /,
    /\(4\) .*aboard .*\(3\)/,
    "All of them",
  ]);
  await expect(dialog.getByLabel("Aircraft land at")).toBeHidden();
  await expect(dialog).not.toContainText("none of your units can move");
  await dialog.getByLabel("All of them").check();
  await expect(dialog).toContainText("Strength 47 against 4");
  // The fighters fly three steps of their four, and the carrier has room for only one more.
  await expect(dialog.getByLabel("Aircraft land at").getByRole("option")).toHaveText([/their base/, "border"]);
  await dialog.getByLabel("Aircraft land at").selectOption("border");
  await dialog.getByLabel("Break off").fill("15");
  await expect(dialog).toContainText("Fighters (2) lands at border");
  await agree();
  await expect(notices).toContainText("1 attack front with 2 4 break-off=15 land=border");
  await expectUnit("1", { at: "front" });
  await expectUnit("2", { at: "border" });
  await expectUnit("4", { at: "front" });
  await expect(forces).toContainText(/blue lost 2 of 2 infantry.*\(7\) was destroyed.*\(2\) flew from front to border/);

  await page.getByRole("tab", { name: "Reports" }).click();
  const news = page.getByRole("list", { name: "News" });
  await news.getByText("red beat blue in the attack").click();
  await expect(news.getByRole("row", { name: "(7) of blue" })).toContainText("destroyed");
  await expect(news.getByRole("row", { name: "(1) of red" })).toContainText(/support.*WW-5/);
  await expect(news.getByRole("row", { name: "8 armour attackers" }).first()).toContainText(/≤ 3([1-6] ){8}\d$/);
  await page.getByRole("button", { name: "End turn" }).click();
  await expect(page.getByRole("banner")).toContainText("The go of blue");
});

test("the season is shown while it lasts", async ({ page, server }) => {
  const { name, forces } = await openSeat(page, server, WOOD, "red");
  const bar = page.getByRole("banner");
  await expect(forces).toContainText("Seasons mud in turns 5–6 of every 12");
  for (let turn = 2; turn <= 7; turn++) {
    await server.call("TurnService/ResolveTurn", { campaign: name });
    await expect(bar).toContainText(`Turn ${turn}`);
    await expect(bar.getByText("Season")).toHaveText(turn === 5 || turn === 6 ? ["Season: mud"] : []);
  }
});

test("a landing on a defended shore can be joined too", async ({ page, server }) => {
  const { forces, dialog, press, agree, expectUnit } = await openSeat(page, server, COAST, "red");
  await clickOn(page, "gulf");
  await expect(forces.getByRole("table", { name: "Troops" })).toContainText(/1 fighter \(air\).*1 carrier \(sea\)/);
  await press("Unload…");
  await clickOn(page, "front");
  await expect(dialog).toContainText(/Strength 1 against 4.*3 unload 4 front/);
  await dialog.getByLabel("at border").check();
  await expect(dialog).toContainText("Strength 41 against 4");
  await agree();
  await expectUnit("1", { at: "front" });
});

test("in a sealed game an attack joins the draft with its partners and its advance", async ({ page, server }) => {
  const text = `
    id = "sealed-counters"
    extends = "hex-and-counter"
    turn = { mode = "sealed", phases = ["muster", "march", "attack", "scouting"] }`;
  const scenario = WOOD.replace('"hex-and-counter"', '"sealed-counters.toml"');
  const { forces, dialog, agree } = await openSeat(page, server, scenario, "red", { ruleset: { text } });
  await clickOn(page, "3,0");
  await expect(forces.getByRole("button", { name: "Attack…" })).toBeVisible();
  await clickOn(page, "3,1");
  await dialog.getByLabel("armour at 3,2").check();
  await dialog.getByLabel("advances if the place is cleared").check();
  await agree();
  await page.getByRole("tab", { name: "Orders" }).click();
  await expect(page.getByLabel("Order text")).toHaveValue(/2 attack 3,1 with 3\n2 advance/);
});

test("where battles come by contact, pointing at an enemy gives the odds", async ({ page, server }) => {
  const scenario = `
    ruleset = "napoleonic"
    fog = false
    faction = [{ id = "red", stance.blue = "war", owns = ["a"] }, { id = "blue" }]
    unit = [{ id = "1", faction = "red", at = "a", troops.infantry = 6 }, { id = "2", faction = "blue", at = "b", troops.infantry = 2 }]
    map = { grid = "territories", territory = [{ id = "a", terrain = "land", borders = ["b"] }, { id = "b", terrain = "land" }] }`;
  const { preview } = await openSeat(page, server, scenario, "red");
  await clickOn(page, "a");
  await hoverOver(page, "b");
  await expect(preview).toContainText(/To b: total cost.*Chance to win: 75% \(exact\)/);
});
