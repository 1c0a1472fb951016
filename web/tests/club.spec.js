/** Follows docs/umpiring.md in the browser alone, with the orders and edits that it prints. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { field, openOrders, state } from "./drafting.js";
import { expect, press, ROOT, test } from "./fixtures.js";
import { confirm, linkFor, part, resolve, startCreating, unfold } from "./hosting.js";

const FILES = ["territories.csv", "forces.csv", "treasuries.csv", "map.png"].map((name) =>
  join(ROOT, "crates/formats/tests/club", name),
);
const GUIDE = readFileSync(join(ROOT, "docs/umpiring.md"), "utf8");
const [ATTACK, PETITION, BRIDGE, PEACE, CORRECTIONS] = [...GUIDE.matchAll(/```text\n([^`]*)```/g)].map(
  ([, text]) => text,
);

const openTab = (page, name) => page.getByRole("tab", { name }).click();

async function submit(page, orders) {
  await openOrders(page);
  await field(page).fill(orders);
  await page.getByRole("button", { name: /^Submit( changes)?$/ }).click();
  await expect(state(page)).toContainText("Sent.");
}

async function saved(page, button) {
  const saving = page.waitForEvent("download");
  await button.click();
  return readFileSync(await (await saving).path(), "utf8");
}

test("a club moves in at turn 7, and plays four turns", async ({ page, phone, server }) => {
  test.slow();
  await startCreating(page, server, "wargamers", "Spreadsheets");
  await page.getByRole("combobox", { name: "Game" }).selectOption("napoleonic");
  await page.getByLabel("Sheets and picture").setInputFiles(FILES);
  await page.getByLabel("First turn").fill("7");
  await page.getByLabel("Everyone knows the geography").check();
  await press(page, "Create campaign");
  await expect(page.getByText(/`Email`.* passed over/)).toBeVisible();
  await press(page, "Create campaign");
  const links = {};
  for (const seat of ["france", "spain", "piedmont", "bavaria"]) links[seat] = await linkFor(page, seat);
  const playAs = async (seat, tab) => {
    await phone.goto("about:blank");
    await phone.goto(links[seat]);
    await openTab(phone, tab);
    return phone.getByRole("tabpanel");
  };
  const reach = (turn) => expect(page.getByRole("banner")).toContainText(`Turn ${turn}`);
  await page.getByRole("link", { name: "Open wargamers as game master" }).click();
  const settings = await unfold(page, "Settings");
  await settings.getByLabel("Put off every table battle").check();
  await press(settings, "Save settings");
  const picture = await unfold(page, "Map picture");
  await press(picture, "Place the territories");
  await page.getByRole("dialog").getByRole("button", { name: "Rouen" }).press("ArrowRight");
  await confirm(page, "Save positions");
  await expect(picture).toContainText("1 position saved.");
  const colours = await unfold(page, "Colours");
  await colours.getByLabel("Colour of France").fill("#1f4e9e");
  await press(colours, "Save colours");
  await expect(colours).toContainText("saved");

  await test.step("turn 7", async () => {
    await playAs("piedmont", "Orders");
    await submit(phone, ATTACK);
    await playAs("france", "Orders");
    await submit(phone, `1 hold\n${PETITION}`);
    await openTab(phone, "Letters");
    await press(phone, "New letter");
    await phone.getByRole("checkbox", { name: "Spain" }).check();
    await phone.getByRole("textbox", { name: "Letter" }).fill("Bordeaux for a peace?");
    await press(phone, "Send letter");
    await expect(phone.getByRole("article")).toContainText("Bordeaux for a peace?");

    const ruling = part(page, "Ruling on france-1");
    await press(ruling, "Roll");
    await expect(ruling).toContainText("Rolled 2d6");
    await ruling.getByRole("textbox", { name: "Ruling" }).fill("The bridge burns.");
    await ruling.getByText("With edits").click();
    await ruling.getByRole("textbox", { name: "Edits" }).fill(BRIDGE);
    await press(ruling, "Rule");
    await expect(part(page, "Petitions")).toContainText("None is open.");
    await resolve(page);
    await playAs("bavaria", "Forces");
    await phone.getByRole("heading", { name: "The turn waits for your answer" }).click();
    await press(phone.getByRole("region", { name: "Questions" }), "stand");
    await reach(8);
    await openTab(page, "Reports");
    await expect(page.getByRole("article", { name: "Petition france-1" }).last()).toContainText("The bridge burns.");
    await expect(page.getByRole("list", { name: "Headlines" })).toContainText("The battle waits for the table");
    await openTab(page, "Campaign");
  });

  await test.step("turn 8", async () => {
    await expect(await playAs("france", "Reports")).toContainText("The bridge burns.");
    await expect(phone.getByRole("tabpanel")).toContainText("Rouen and Lille no longer border on each other");
    await submit(phone, PEACE);
    await expect(await playAs("spain", "Letters")).toContainText("Bordeaux for a peace?");
    await submit(phone, "stance france neutral");
    await resolve(page);
    await reach(9);
    await openTab(phone, "Reports");
    for (const news of ["France ceded Bordeaux to Spain.", "France gave Spain 5,", "(Bordeaux) (15) to Spain"])
      await expect(phone.getByRole("list", { name: "Headlines" })).toContainText(news);
  });

  await test.step("turn 9", async () => {
    const waiting = part(page, "Waiting battles");
    await expect(waiting).toContainText("Piedmont attacks Bavaria at Bavaria. The battle has waited since turn 7.");
    await playAs("piedmont", "Forces");
    await phone.getByRole("heading", { name: "1 battle waiting" }).click();
    await press(phone, "Propose a result");
    const form = phone.getByRole("dialog");
    await form.getByLabel(/infantry lost by .*\(24\)/).fill("5");
    await form.getByLabel("Winner").selectOption({ label: "Piedmont" });
    await press(form, "Propose");
    await press(waiting, "Confirm the result from Piedmont");
    await expect(waiting).toBeHidden();
    await resolve(page);
    await reach(10);
  });

  await test.step("turn 10", async () => {
    const editor = await unfold(page, "Edit the world");
    await editor.getByRole("textbox", { name: "Edits" }).fill(CORRECTIONS);
    await press(editor, "Apply");
    await expect(editor).toContainText("5 edits made.");
    await resolve(page);
    await reach(11);
  });

  const map = await saved(page, (await unfold(page, "Map as a file")).getByRole("button", { name: "Save the map" }));
  expect(map).toMatch(/data:image\/png;base64[^]*#1f4e9e|#1f4e9e[^]*data:image\/png;base64/);
  await openTab(page, "Reports");
  const report = await saved(page, page.getByRole("button", { name: "Save as a page" }));
  for (const words of [
    "the game master",
    "Kingdom of Sardinia",
    "The archives are hidden here.",
    "The faction Austria has been removed",
  ])
    expect(report).toContain(words);
  await playAs("piedmont", "Reports");
  const own = await saved(phone, phone.getByRole("button", { name: "Save as a page" }));
  expect([own.includes("Victors of Bavaria."), own.includes("The archives")]).toEqual([true, false]);

  const { places, units } = await server.call("MapService/GetView", { campaign: "wargamers" });
  const owners = Object.fromEntries(places.map(({ id, owner }) => [id, owner]));
  expect(owners).toMatchObject({ bavaria: "piedmont", bordeaux: "spain", moravia: "bavaria", banat: undefined });
  expect(units.find(({ id }) => id === "24").troops.infantry).toBe(7);
  await openTab(page, "Campaign");
  const writing = await unfold(page, "Write out");
  expect(await saved(page, writing.getByRole("button", { name: "Download a scenario" }))).toContain("turn = 11");
});
