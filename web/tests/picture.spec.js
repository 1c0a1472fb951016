/** A campaign that is under way, on its own picture: placing the territories, colours and notes. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { centreOf, clickOn, expect, press, ROOT, test } from "./fixtures.js";
import { confirm, file, startCreating, unfold } from "./hosting.js";

const FOLDER = join(ROOT, "tests/system/scenarios/under-way");
const SCENARIO = readFileSync(join(FOLDER, "scenario.toml"), "utf8");

/** The map's colour at a point that lies some way from one place to another. */
function colourAt(page, from, to = from, share = 0) {
  return page.evaluate(
    async ([from, to, share]) => {
      const { map } = (await import("/main.js")).current();
      const [a, b] = [map.pointOf(from), map.pointOf(to)];
      const [x, y] = ["x", "y"].map((axis) => (a[axis] + (b[axis] - a[axis]) * share) * devicePixelRatio);
      return [...map.element.querySelector("canvas").getContext("2d").getImageData(x, y, 1, 1).data].slice(0, 3);
    },
    [from, to, share],
  );
}

const positions = async (server, campaign) => {
  const { places } = await server.call("MapService/GetView", { campaign });
  return Object.fromEntries(places.map(({ id, territory }) => [id, territory.position]));
};

test("the game master starts on a picture, places the territories on it, and removes it", async ({ page, server }) => {
  await startCreating(page, server, "painted", "A scenario file");
  await page.getByLabel("Scenario", { exact: true }).setInputFiles(join(FOLDER, "scenario.toml"));
  await page.getByLabel("Map picture").setInputFiles(join(FOLDER, "map.png"));
  await press(page, "Create campaign");
  await page.getByRole("link", { name: "painted", exact: true }).click();
  await expect(page.getByRole("banner")).toContainText("Turn 7");
  // Three fifths of the way from Brest to Kent is the pixel 516,160.
  const pixel = await page.evaluate(
    async (bytes) => {
      const ctx = new OffscreenCanvas(880, 550).getContext("2d");
      ctx.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
      return [...ctx.getImageData(516, 160, 1, 1).data].slice(0, 3);
    },
    [...readFileSync(join(FOLDER, "map.png"))],
  );
  await expect.poll(() => colourAt(page, "brest", "kent", 0.6)).toEqual(pixel);

  const part = await unfold(page, "Map picture");
  await press(part, "Place the territories");
  const dialog = page.getByRole("dialog");
  const [pin, sheet] = [
    await centreOf(dialog.getByRole("button", { name: "Lille" })),
    await dialog.locator("canvas").boundingBox(),
  ];
  await page.mouse.move(pin.x, pin.y);
  await page.mouse.down();
  await page.mouse.move(sheet.x + (sheet.width * 283) / 880, sheet.y + (sheet.height * 77) / 550, { steps: 3 });
  await page.mouse.up();
  await dialog.getByRole("button", { name: "Rouen" }).press("ArrowRight");
  await page.keyboard.press("Shift+ArrowUp");
  await confirm(page, "Save positions");
  await expect(part).toContainText("2 positions saved.");
  const { lille, rouen, brest } = await positions(server, "painted");
  expect({ rouen, brest }).toEqual({ rouen: [180, 269], brest: [60, 160] });
  expect(Math.hypot(lille[0] - 283, lille[1] - 77)).toBeLessThan(3);

  await part.getByLabel("Picture", { exact: true }).setInputFiles(file("map.png", "<svg/>"));
  await press(part, "Use this picture");
  await expect(part.getByRole("alert")).toContainText("PNG, JPEG or WebP");
  await press(part, "Remove picture");
  await confirm(page, "Remove");
  await expect(part).toContainText("The map has none.");
  await expect.poll(() => colourAt(page, "brest", "kent", 0.6)).not.toEqual(pixel);

  const colours = await unfold(page, "Colours");
  await colours.getByLabel("Colour of Britain").fill("#c8202f");
  await press(colours, "Save colours");
  await expect(colours).toContainText("saved");
  expect((await server.call("MapService/GetView", { campaign: "painted" })).factions[1].colour).toBe("#c8202f");
});

test("a finger drags a territory too", async ({ phone, server }) => {
  const picture = { data: readFileSync(join(FOLDER, "map.png"), "base64") };
  const { name } = await server.create(SCENARIO, { picture });
  await server.open(phone, name, server.token);
  await expect
    .poll(() => phone.evaluate(async () => (await import("/main.js")).current().map.picture?.width))
    .toBe(880);
  await press(await unfold(phone, "Map picture"), "Place the territories");
  const { x, y } = await centreOf(phone.getByRole("dialog").getByRole("button", { name: "Lille" }));
  const screen = await phone.context().newCDPSession(phone);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
  await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x, y: y - 40 }] });
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await confirm(phone, "Save positions");
  await expect.poll(async () => (await positions(server, name)).lille[1]).toBeLessThan(200);
});

test("a player reads their notes as text, picks a place by its outline, and has no report before the start", async ({
  page,
  server,
}) => {
  const outlined = SCENARIO.replace(
    "[60, 160]",
    "[60, 160], outline = ['0,100 120,100 120,220 0,220', '340,130 420,130 380,200']",
  );
  const { name, tokens } = await server.create(outlined.replace('briefing = "The truce is over."', ""));
  await server.open(page, name, tokens.france);
  await clickOn(page, "brest");
  await expect(page.getByText("Unpaid <b>since</b> May.")).toBeVisible();
  await expect(page.getByText("Will mutiny.")).toHaveCount(0);
  await page.keyboard.press("Escape");
  // Brest's island lies at 380,160, which is that far on the way to Kent.
  const island = await page.evaluate(async () => {
    const { map } = (await import("/main.js")).current();
    const [a, b, frame] = [map.pointOf("brest"), map.pointOf("kent"), map.element.getBoundingClientRect()];
    return { x: frame.left + a.x + ((b.x - a.x) * 320) / 760, y: frame.top + a.y };
  });
  await page.mouse.move(island.x, island.y);
  await expect(page.locator(".map-caption")).toContainText("Brest: land, held by France");

  await page.getByRole("tab", { name: "Reports" }).click();
  await expect(page.getByLabel("Report of").getByRole("option")).toHaveText(["The start"]);
  await expect(page.getByText("Forces at the start")).toBeVisible();
  await page.getByRole("tab", { name: "More" }).click();
  const saving = page.waitForEvent("download");
  await press(await unfold(page, "Map as a file"), "Save the map");
  expect(readFileSync(await (await saving).path(), "utf8")).toContain("as known to france");
});
