/** Giving orders from the map and from the tab "Forces". */

import { clickOn, demo, expect, hoverOver, locate, test } from "./fixtures.js";
import { openSeat } from "./playing.js";

const SKIRMISH = `
ruleset = "old-world"
fog = false
faction = [{ id = "red", stance = { blue = "war" }, values = { orders = 6 } }, { id = "blue" }]
unit = [
  { id = "1", faction = "red", at = "0,0", troops = { warrior = 1 } },
  { id = "2", faction = "red", at = "0,3", troops = { warrior = 1 } },
  { id = "7", faction = "blue", at = "1,1", troops = { warrior = 1 } },
]
[map]
grid = "hex"
layout = "odd-r"
rows = [". . . . . . . . .", "^ . ^ ^ ^ ^ ^ ^ ^", "^ ^ ^ ^ ^ ^ ^ ^ ^", ". . . . . . . . ."]
legend = { "." = "flat", "^" = "mountain" }
`;

test("a turn of People's Tactics: a hover, a move, an airdrop and the end", async ({ page, server }) => {
  const { forces, dialog, preview, notices, press, agree, expectUnit } = await openSeat(
    page,
    server,
    demo("peoples-tactics"),
    "red",
  );
  await expect(forces).toContainText("Treasury 0");
  await clickOn(page, "2,7");
  await expect(forces.getByRole("heading", { name: "1st Armoured (2)" })).toBeVisible();

  // A road costs 1 a hex, and tanks enter a mountain by no other way.
  await hoverOver(page, "3,6");
  await expect(preview).toContainText(/No movement possible.*PT-\d+/);
  await hoverOver(page, "6,7");
  await expect(preview).toHaveText("To 6,7: total cost 4");
  await clickOn(page, "6,7");
  await expect(dialog).toContainText("Live moves are final");
  await dialog.getByRole("button", { name: "Cancel" }).click();
  await expectUnit("2", { at: "2,7" });
  await clickOn(page, "6,7");
  await dialog.getByLabel("Do not ask again").check();
  await agree();
  await expect(notices).toContainText("Done: 2 move 6,7");
  await expectUnit("2", { at: "6,7" });

  await press("All forces");
  await forces.getByLabel("Filter units").fill("transporter");
  await expect(forces.getByRole("list", { name: "Units" }).getByRole("button")).toHaveCount(1);
  await press("Air Transport Wing (30)");
  await press("Airdrop");
  await hoverOver(page, "9,7");
  await expect(preview).toContainText("not possible");
  await clickOn(page, "11,7");
  await expectUnit("5", { at: "11,7" });

  await page.getByRole("button", { name: "End turn" }).click();
  await expect(forces).toContainText("It is the go of Eastern League");
  await expect(forces.getByRole("group", { name: "Orders on offer" }).getByRole("button")).toHaveCount(0);
});

test("a turn of Old World: orders, fatigue, a zone of control and an attack", async ({ page, server }) => {
  const { forces, dialog, preview, press, agree, expectUnit } = await openSeat(page, server, SKIRMISH, "red");
  const bar = page.getByRole("banner");
  await expect(bar).toContainText("6 orders left");

  // A warrior goes two tiles for an order, three times in a turn.
  await clickOn(page, "0,3");
  await expect(forces).toContainText("Fatigue 3 moves left");
  await hoverOver(page, "6,3");
  await expect(preview).toHaveText("To 6,3: total cost 6, 3 orders");
  await clickOn(page, "6,3");
  await agree();
  await expect(forces).toContainText("Fatigued");
  await expect(bar).toContainText("3 orders left");
  await hoverOver(page, "7,3");
  await expect(preview).toContainText(/No movement possible this turn.*OW-2/);

  await clickOn(page, "0,0");
  await expect(forces).toContainText(/Hatched places.*OW-9/);
  await clickOn(page, "1,0");
  await agree();
  await expect(bar).toContainText("2 orders left");
  await hoverOver(page, "2,0");
  await expect(preview).toContainText("No movement possible");

  await press("Attack…");
  await forces.getByLabel("Target").selectOption("1,1");
  await press("Give order");
  await expect(dialog).toContainText(/Attack at 1,1.*Damage: 6 dealt, 0 taken/);
  await agree();
  await expectUnit("7", { values: { "hit-points": 14 } });
  await forces.getByText("The battle's record").click();
  await expect(forces.getByRole("row", { name: "(7) of blue" })).toContainText("6 damage, 14 of 20 health left");
  await expect(bar).toContainText("1 order left");
  await page.getByRole("button", { name: "End turn" }).click();
  await expect(bar).toContainText("The go of blue");
});

test("a click on an enemy attacks, with the odds shown first", async ({ page, server }) => {
  const scenario = demo("peoples-tactics").replace('at = "14,7"', 'at = "2,8"');
  const { dialog, preview, notices, agree } = await openSeat(page, server, scenario, "red");
  await clickOn(page, "2,7");
  await hoverOver(page, "2,8");
  await expect(preview).toContainText(/Attack at 2,8.*Chance to win: \d+%/);
  await clickOn(page, "2,8");
  await expect(dialog).toContainText(/Chance to win: \d+%/);
  await agree();
  await expect(notices).toContainText("2 attack 2,8");
});

test("a fleet loads, sails and unloads", async ({ page, server }) => {
  const { forces, press, agree, expectUnit } = await openSeat(page, server, demo("peoples-tactics"), "red");
  await press("Strait Transports (20)");
  await press("Load…");
  await press(/^Marines \(3\)$/);
  await agree();
  await expect(forces.getByRole("list", { name: "Cargo" })).toContainText("Marines (3)");
  await clickOn(page, "9,7");
  await agree();
  await expect(forces.getByRole("heading", { name: "9,7" })).toBeVisible();
  await press("Unload…");
  await clickOn(page, "10,7");
  await agree();
  await expectUnit("3", { at: "10,7" });
  await expect(forces.getByRole("list", { name: "Cargo" })).toHaveCount(0);
});

test("a unit splits by the counts typed, which news leaves alone, and merges", async ({ page, server }) => {
  const { name, forces, press, agree, expectUnit } = await openSeat(page, server, demo("peoples-tactics"), "red");
  await press("2nd Motorised (4)");
  await press("Split…");
  await expect(forces.getByLabel("infantry")).toHaveAttribute("max", "22");
  await forces.getByLabel("infantry").fill("10");
  await forces.getByLabel("truck").fill("1");
  await server.call("TurnService/SubmitOrders", { campaign: name, asFaction: "red", file: { text: "4 move 4,4" } });
  await expect(forces.getByRole("heading", { name: "4,4" })).toBeVisible();
  await press("Give order");
  await agree();
  await expectUnit("4-a", { troops: { infantry: 10, truck: 1 } });
  await press("Merge Infantry (4-a)");
  await agree();
  await expectUnit("4", { troops: { infantry: 22, artillery: 2, truck: 3 } });
});

test("beyond its reach a unit is offered a part of the way, or a standing move", async ({ page, server }) => {
  const { forces, dialog, press, expectUnit } = await openSeat(page, server, demo("peoples-tactics"), "red");
  await press("Light Infantry (8)");
  await clickOn(page, "3,12");
  await expect(dialog.getByRole("button", { name: "Move as far as it goes" })).toBeVisible();
  await dialog.getByRole("button", { name: "Standing move" }).click();
  await expectUnit("8", { at: "4,10", standing: "standing move 3,12" });
  await expect(forces).toContainText("Standing order standing move 3,12");
});

test("a faction builds and changes a stance", async ({ page, server }) => {
  const scenario = demo("peoples-tactics").replace('stance = { blue = "war" }', "$&\nvalues = { treasury = 500 }");
  const { forces, notices, press, agree } = await openSeat(page, server, scenario, "red");
  await press("Build…");
  await forces.getByRole("spinbutton").first().fill("2");
  await clickOn(page, "3,12");
  await agree();
  await expect(notices).toContainText(/Done: build 3,12 \S+=2/);
  await press("Stance…");
  await press("Eastern League: allied");
  await agree();
  await expect(forces).toContainText("Allied Eastern League");
});

test("a speed is set and a spell is aimed by keyboard", async ({ page, server }) => {
  const { name, forces, dialog, notices, expectUnit } = await openSeat(page, server, demo("conquer"), "aldmark");
  const enter = (name) => forces.getByRole("button", { name }).press("Enter");
  await forces.getByLabel("Ask before each live order").press("Space");
  await enter(/^Maud.*\(7\)/);
  await enter("Set…");
  await enter(/^slow$/);
  await expectUnit("7", { traits: expect.arrayContaining(["slow"]) });
  await expect(forces).toContainText(/Traits.*slow/);
  await expect(dialog).toHaveCount(0);

  const before = (await server.units(name))["7"].values["spell-points"];
  await enter("Cast teleport…");
  await forces.getByLabel("Target").press("ArrowDown");
  await enter("Give order");
  await expect(notices).toContainText("7 cast teleport 6");
  expect((await server.units(name))["7"].values["spell-points"]).toBeLessThan(before);
});

test("in a sealed game a march at a pace joins the draft, with no warning", async ({ page, server }) => {
  const { forces, press } = await openSeat(page, server, demo("medokh"), "marches");
  await press(/^Host of the Marches \(1\)/);
  await press(/^Move…/);
  await press("forced pace");
  await forces.getByLabel("Target").selectOption("3,6");
  await press("Give order");
  await page.getByRole("tab", { name: "Orders" }).click();
  await expect(page.getByRole("tabpanel").locator("textarea")).toHaveValue(/1 move 3,6 pace=forced/);
});

test("a game master sees a unit's ways, and gives nothing", async ({ page, server }) => {
  const { forces, preview, press, expectUnit } = await openSeat(page, server, demo("peoples-tactics"));
  await page.getByRole("tab", { name: "Forces" }).click();
  await press("1st Armoured (2)");
  await hoverOver(page, "4,7");
  await expect(preview).toContainText(/total cost 2.*View as a faction/);
  await expect(forces.getByRole("group", { name: "Orders on offer" }).getByRole("button")).toHaveCount(0);
  await clickOn(page, "4,7");
  await expect(forces).toContainText("Owner Western Republic");
  await expectUnit("2", { at: "2,7" });
});

test.describe("on a phone", () => {
  test.use({ hasTouch: true, viewport: { width: 390, height: 780 } });

  test("the first tap previews, and the second gives", async ({ page, server }) => {
    const { dialog, preview, agree, expectUnit } = await openSeat(page, server, demo("peoples-tactics"), "red");
    const tap = (place) => locate(page, place).then(({ x, y }) => page.touchscreen.tap(x, y));
    await tap("2,7");
    await tap("4,7");
    await expect(preview).toContainText(/total cost 2.*Tap again/);
    await expect(dialog).toHaveCount(0);
    await tap("4,7");
    await agree();
    await expectUnit("2", { at: "4,7" });
  });
});
