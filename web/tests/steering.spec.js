/** Movement mode, played by keyboard against a real server. */

import { demo, expect, loseAnswers, test } from "./fixtures.js";

/** Twenty points, so that a point is 5% (CQ-1). */
const SCENARIO = `
ruleset = "conquer"
fog = false
faction = [
  { id = "red", name = "Red", traits = ["human", "sending"], values = { movement = 20 }, owns = ["0,0..1,2"] },
  { id = "blue", name = "Blue" },
]
unit = [
  { id = "1", faction = "red", at = "0,1", troops = { infantry = 100 } },
  { id = "2", faction = "red", at = "1,1", troops = { rocs = 100 } },
  { id = "3", faction = "red", at = "0,0", troops = { militia = 100 }, traits = ["garrison"] },
  { id = "9", faction = "blue", at = "1,0", name = "<b>Pickets</b>", troops = { archers = 30 } },
]

[map]
grid = "square"
rows = [". . h . . .", ". . ~ f . .", ". . . ^ . ."]
legend = { "." = "flat good", h = "hill good", f = "flat forest", "^" = "mountain barren", "~" = "water" }
values."0,1" = { people = 500 }
`;

async function openSeat(page, server, scenario = SCENARIO) {
  const { name, tokens } = await server.create(scenario, { settings: { resolveWhenReady: true } });
  await server.open(page, name, tokens.red);
  return { name, tokens, controls: page.getByRole("region", { name: "Movement mode" }) };
}

/** Types without waiting for anything. */
async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function answer(page, label, choice) {
  await page.getByRole("dialog").getByLabel(label, { exact: true }).selectOption({ label: choice });
  await close(page, "OK");
}

/** The map has the keys again once the dialog has left the page. */
async function close(page, button) {
  await page.getByRole("dialog").getByRole("button", { name: button, exact: true }).click();
  await expect(page.locator("dialog")).toHaveCount(0);
}

test("a turn of Conquer, with a march by number pad and vi keys", async ({ page, server }) => {
  const { name, tokens, controls } = await openSeat(page, server);
  const way = (direction) => controls.getByRole("button", { name: `Step ${direction}:` });
  await press(page, "]", "m");
  await expect(controls).toContainText("At 0,1 with 100% left");
  await expect(controls).toContainText("Steps are final");

  await press(page, "Numpad6", "Numpad5");
  await expect(controls).toContainText("At 1,1 with 95% left");
  // CQ-7, for humans: flat 1, hill 2, mountain 4; forest and barren add 1; water is closed.
  await expect(way("north-east")).toHaveAccessibleName(/10%, cost 2/);
  await expect(way("south")).toHaveAccessibleName(/5%, cost 1/);
  await expect(way("east")).toContainText("closed terrain");
  await press(page, "l");
  await expect(controls.getByRole("status")).toContainText("CQ-7");

  // Over the hill, through the forest and up the mountain: 2 + 2 + 5.
  await press(page, "u", "Numpad3", "j");
  await expect(controls).toContainText("At 3,2 with 50% left");
  await press(page, "Space");
  await expect(controls).toBeHidden();
  // CQ-17 and CQ-25: stopping takes 5%, once.
  expect((await server.units(name))[1]).toMatchObject({ at: "3,2", points: 9 });

  // A march that uses up the movement ends by itself, and the keys after that do nothing.
  await press(page, "m", ..."lkkljjhklhh");
  await expect(page.getByText("Infantry (1) has no movement left.")).toBeVisible();
  await expect(controls).toBeHidden();
  expect((await server.units(name))[1]).toMatchObject({ at: "5,1", points: 0 });

  await server.call("TurnService/MarkReady", { campaign: name, turn: 1 }, tokens.blue);
  await page.getByRole("button", { name: "End turn" }).click();
  await expect(page.getByRole("banner")).toContainText("Turn 2");
  expect((await server.units(name))[1]).toMatchObject({ at: "5,1", points: 20 });
});

test("a garrison is not steered, and a flier is lost only after a question", async ({ page, server }) => {
  const { name, controls } = await openSeat(page, server);
  await press(page, "[", "m");
  await expect(page.getByText("does not let it move")).toBeVisible();

  await press(page, "[", "m", "l", "q");
  await expect(page.getByRole("dialog")).toContainText("CQ-11");
  await press(page, "Space");
  await close(page, "Cancel");
  await expect(controls).toContainText("Steer it to safety");
  expect((await server.units(name))[2].at).toBe("2,1");

  await press(page, "Escape");
  await close(page, "Do it anyway");
  await expect(controls).toBeHidden();
  expect((await server.units(name))[2]).toBeUndefined();
});

test("the end of a turn asks first if a flier is over water", async ({ page, server }) => {
  const { name, controls } = await openSeat(page, server);
  await press(page, "]", "]", "m", "l");
  await expect(controls).toContainText("At 2,1");
  await page.reload();
  await page.getByRole("button", { name: "End turn" }).click();
  await expect(page.getByRole("dialog").getByRole("paragraph")).toHaveText(["Rocs (2) would not survive at 2,1."]);
  await close(page, "Go back");
  const { status } = await server.call("CampaignService/GetCampaign", { campaign: name });
  expect(status.seats.filter(({ ready }) => ready)).toEqual([]);

  await page.getByRole("button", { name: "End turn" }).click();
  await close(page, "End the turn anyway");
  await expect(page.getByRole("button", { name: "Not done yet" })).toBeVisible();
});

test("steps that are pressed while an answer is lost are not taken afterwards", async ({ page, server }) => {
  const { name, controls } = await openSeat(page, server);
  await press(page, "]", "m");
  await expect(controls).toContainText("At 0,1");
  const lost = await loseAnswers(page, "TurnService/SubmitOrders");
  await press(page, "Numpad3");
  await expect.poll(() => lost.requests.length).toBeGreaterThan(2);
  await expect(page.getByRole("alert")).toBeVisible();
  await press(page, "Numpad6");
  lost.mend();
  await expect(controls).toContainText("At 1,2");
  await press(page, "Space");
  await expect(controls).toBeHidden();
  expect((await server.units(name))[1].at).toBe("1,2");
});

test("quit calls off a relocation, and exit carries it out", async ({ page, server }) => {
  const { name, controls } = await openSeat(page, server);
  const people = async () => {
    const { places } = await server.call("MapService/GetView", { campaign: name });
    return places.find(({ id }) => id === "1,2").values?.people ?? 0;
  };
  await press(page, "]");
  for (const [key, moved] of [
    ["Q", 0],
    ["q", 200],
  ]) {
    await press(page, "M");
    await page.getByLabel("How many").fill("200");
    await close(page, "Choose the place");
    await press(page, "n");
    await expect(controls).toContainText("move-people 0,1 1,2 200");
    await press(page, key);
    await expect(controls).toBeHidden();
    expect(await people()).toBe(moved);
  }
});

test("help, the troop listing, information mode, recentring and the slots", async ({ page, server }) => {
  const { controls } = await openSeat(page, server);
  await press(page, "]", "m", "?");
  await expect(page.getByRole("row", { name: "Step north-west" })).toContainText("7 y");
  await close(page, "Close");

  await press(page, "Tab");
  await expect(controls).toContainText("No foreign troops are seen at 0,1");
  await press(page, "@");
  await expect(controls.getByLabel("Information")).toContainText("0,1 flat, good · owned by Red · 500 people");
  await press(page, "@", "9", "Tab");
  await expect(controls).toContainText("<b>Pickets</b> (9) of Blue: 30 archers");
  await expect(controls.getByLabel("Information")).toBeEmpty();

  await press(page, "Control+r", "Control+l");
  await expect(controls.getByRole("status")).toBeEmpty();
  const offCentre = await page.evaluate(async () => {
    const { map } = (await import("/main.js")).current();
    return map.pointOf("1,0").x - map.element.clientWidth / 2;
  });
  expect(Math.abs(offCentre)).toBeLessThan(2);

  const slots = controls.getByRole("listitem");
  await press(page, "d");
  await answer(page, "Display", "Movement");
  await expect(slots).toHaveText(["Ground", "Movement cost", "–", "–"]);
  await press(page, "D");
  await answer(page, "Lower left shows", "Amount of people");
  await expect(slots.nth(2)).toHaveText("Amount of people");

  // The focus goes round clockwise, and ends on the upper right.
  await press(page, "+", ")", "(");
  for (const [key, lit] of [
    ["=", "0123"],
    [",", "1"],
    ["-", "01"],
    ["|", "13"],
    ["\\", "03"],
    ["/", "12"],
  ]) {
    const choice = `Terrain: ${{ "=": "hill", ",": "flat", "-": "water", "|": "forest", "\\": "good", "/": "barren" }[key]}`;
    await press(page, key);
    await answer(page, "Highlight", choice);
    await expect(slots.filter({ hasText: choice })).toHaveCount(lit.length);
    for (const slot of lit) await expect(slots.nth(Number(slot))).toContainText(choice);
  }
  // The hill is good land, so its upper left slot is lit, and it is not barren, so its lower left is not.
  const isLit = (down) =>
    page.locator(".steering-canvas").evaluate(async (canvas, down) => {
      const { map } = (await import("/main.js")).current();
      const { x, y } = map.pointOf("2,0");
      const size = x - map.pointOf("1,0").x;
      return canvas.getContext("2d").getImageData(x - size * 0.38, y + size * 0.32 * down, 1, 1).data[0] === 255;
    }, down);
  expect([await isLit(-1), await isLit(1)]).toEqual([true, false]);
});

test("a rebound key survives a reload, and can be reset", async ({ page, server }) => {
  const { controls } = await openSeat(page, server);
  await press(page, "]", "m", "O");
  await page.getByRole("button", { name: "Add a key: Step south", exact: true }).click();
  await press(page, "x");
  await page.getByRole("button", { name: "Free the key l", exact: true }).click();
  await close(page, "Close");

  await page.reload();
  await page.locator("canvas").first().waitFor();
  await press(page, "]", "m", "l", "x");
  await expect(controls).toContainText("At 0,2 with 95% left");

  await press(page, "O");
  await page.getByRole("button", { name: "Reset all" }).click();
  await close(page, "Close");
  await press(page, "k", "x", "l");
  await expect(controls).toContainText("At 1,1 with 85% left");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true });

  test("a game without `steer` is steered by buttons, a move at a time", async ({ page, server }) => {
    const { name, controls } = await openSeat(page, server, demo("peoples-tactics"));
    await press(page, "]", "]", "]");
    await page.getByRole("button", { name: "Steer", exact: true }).tap();
    await expect(controls).toContainText("Each is a move of its own");
    await press(page, "6");
    await expect(controls).toContainText("This board has no such direction");

    const before = (await server.units(name))[3].at;
    const [column, row] = before.split(",").map(Number);
    await controls.getByRole("button", { name: "Step north:" }).tap();
    await expect(controls).toContainText(`At ${column},${row - 1}`);
    await controls.getByRole("button", { name: "Done" }).tap();
    await expect(controls).toBeHidden();
    expect((await server.units(name))[3].at).toBe(`${column},${row - 1}`);
  });
});
