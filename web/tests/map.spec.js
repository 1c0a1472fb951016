/** The map: its geometry, its controls, and what it loads. */

import { clickOn, demo, expect, test } from "./fixtures.js";

/** Eight by six, with one unit in a corner. */
const grid = (ruleset, terrain, troop, map) => `
  ruleset = "${ruleset}"
  faction = [{ id = "first" }, { id = "blue" }]
  unit = [{ id = "1", faction = "first", at = "0,0", troops = { ${troop} = 3 } }]
  [map]
  ${map}
  rows = [${Array(6).fill('". . . . . . . ."')}]
  legend = { "." = "${terrain}" }`;
const hexes = (layout, wrap = "none") =>
  grid("peoples-tactics", "grass", "infantry", `grid = "hex"\nlayout = "${layout}"\nwrap = "${wrap}"`);
const squares = (wrap) => grid("conquer", "flat good", "infantry", `grid = "square"\nwrap = "${wrap}"`);

/** Calls a function in the page with the open `GameUi`. */
async function at(page, work, given) {
  const ui = await page.evaluateHandle(async () => (await import("/main.js")).current());
  return ui.evaluate(work, given);
}

/** Opens a campaign as its game master, and keeps the map's events to itself. */
async function open(page, server, text, more) {
  const { name } = await server.create(text, more);
  await server.open(page, name, server.token);
  await at(page, (ui) => {
    ui.mode = "test";
    window.heard = {};
    for (const event of ["pick", "hover", "cancel"])
      ui.map.on(event, (detail) => (window.heard[event] = detail ?? true));
  });
  await refit(page);
}

/** The bar may grow after the map has first been fitted. */
async function refit(page) {
  await painted(page);
  await page.locator(".map").press("Home");
}

const painted = (page) => page.locator(".map > canvas:not([aria-busy])").waitFor();
const heard = (page) => page.evaluate(() => window.heard);
const pointOf = (page, place) => at(page, ({ map }, place) => map.pointOf(place), place);

async function gap(page, from = "0,0", to = "0,1") {
  const [a, b] = [await pointOf(page, from), await pointOf(page, to)];
  return Math.hypot(a.x - b.x, a.y - b.y);
}

async function onPage(page, place) {
  const [{ x, y }, frame] = [await pointOf(page, place), await page.locator(".map").boundingBox()];
  return { x: frame.x + x, y: frame.y + y };
}

/** The colour of the canvas at a place's centre. */
async function colourAt(page, place) {
  await painted(page);
  const read = (canvas, { x, y }) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
  return page.locator(".map > canvas").evaluate(read, await pointOf(page, place));
}

const BOARDS = {
  "odd-q hexes": [hexes("odd-q"), "3,3", "3,2 4,3 4,4 3,4 2,4 2,3"],
  "even-q hexes": [hexes("even-q"), "3,3", "3,2 4,2 4,3 3,4 2,3 2,2"],
  "odd-r hexes": [hexes("odd-r"), "3,3", "4,2 4,3 4,4 3,4 2,3 3,2"],
  "even-r hexes": [hexes("even-r"), "3,3", "3,2 4,3 3,4 2,4 2,3 2,2"],
  squares: [squares("none"), "0,3", "0,2 1,2 1,3 1,4 0,4"],
  "hexes that wrap both ways": [hexes("odd-q", "both"), "0,0", "0,5 1,5 1,0 0,1 7,0 7,5"],
  "squares that wrap east to west": [squares("east-west"), "7,0", "0,0 0,1 7,1 6,1 6,0"],
};

for (const [name, [text, place, around]] of Object.entries(BOARDS)) {
  test(`on ${name}, neighbours lie side by side and a click picks what is drawn there`, async ({ page, server }) => {
    await open(page, server, text);
    const neighbours = await at(page, ({ map }, place) => map.neighbours(place), place);
    expect(neighbours.toSorted()).toEqual(around.split(" ").sort());
    await clickOn(page, place);
    expect((await heard(page)).pick).toEqual({ place, touch: false });
    const middle = await onPage(page, place);
    for (const neighbour of neighbours) {
      const { x, y } = await onPage(page, neighbour);
      // Just over the side that the two share, and just short of it.
      for (const [share, picked] of [
        [1, neighbour],
        [0.55, neighbour],
        [0.45, place],
      ]) {
        await page.mouse.click(middle.x + (x - middle.x) * share, middle.y + (y - middle.y) * share);
        expect((await heard(page)).pick.place).toBe(picked);
      }
    }
  });
}

test("territories without positions are laid out the same every time, each with a region to click", async ({
  page,
  server,
}) => {
  const text = demo("napoleonic").replaceAll(/position = \[.*?\], /g, "");
  const points = () => at(page, ({ game, map }) => [...game.places.keys()].map((id) => ({ id, ...map.pointOf(id) })));
  await open(page, server, text);
  const [first, frame] = [await points(), await page.locator(".map").boundingBox()];
  for (const { id, x, y } of first) {
    await page.mouse.click(frame.x + x, frame.y + y);
    expect((await heard(page)).pick.place).toBe(id);
  }
  expect(await gap(page, "paris", "normandy")).toBeLessThan((await gap(page, "paris", "petersburg")) / 2);
  await page.reload();
  await refit(page);
  expect(await points()).toEqual(first);
});

test("the mouse, the wheel, the keys and the buttons pan and zoom", async ({ page, server }) => {
  await open(page, server, hexes("odd-q"));
  const [start, fitted] = [await onPage(page, "3,3"), await gap(page)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(start.x + 60, start.y - 40, { steps: 2 });
  await page.mouse.up();
  expect((await onPage(page, "3,3")).x).toBeCloseTo(start.x + 60, 0);
  expect((await heard(page)).pick).toBeUndefined();

  await page.mouse.wheel(0, -100);
  await expect.poll(() => gap(page)).toBeGreaterThan(fitted * 1.1);
  expect((await onPage(page, "3,3")).y).toBeCloseTo(start.y - 40, 0);

  await page.keyboard.press("Home");
  await page.keyboard.press("Shift+ArrowRight");
  expect((await onPage(page, "3,3")).x).toBeLessThan(start.x - 50);
  await page.keyboard.press("-");
  expect(await gap(page)).toBeLessThan(fitted * 0.9);
  await page.getByRole("button", { name: "Zoom in" }).click();
  expect(await gap(page)).toBeCloseTo(fitted);
  await page.getByRole("button", { name: "Fit the map" }).click();
  expect((await onPage(page, "3,3")).x).toBeCloseTo(start.x);
});

test("the cursor says where it is, picks and cancels", async ({ page, server }) => {
  await open(page, server, hexes("odd-q"));
  const [map, spoken] = [page.locator(".map"), page.locator(".map-spoken")];
  await map.press("ArrowLeft");
  await expect(spoken).toHaveText(/^0,0: grass.*Infantry \(1\) of first: 3 infantry\.$/);
  for (const key of ["ArrowRight", "ArrowDown", "Enter", "Escape"]) await map.press(key);
  await expect(spoken).toHaveText("1,1: grass.");
  expect(await heard(page)).toEqual({ hover: { place: "1,1" }, pick: { place: "1,1", touch: false }, cancel: true });
});

test("places in sight, remembered and unknown look different, and the legend says which is which", async ({
  page,
  server,
}) => {
  await open(page, server, hexes("odd-q"));
  const live = await colourAt(page, "4,4");
  await at(page, ({ game, map }) => {
    const places = new Map([
      ["2,2", { id: "2,2", terrain: ["grass"], seen: true }],
      ["3,3", { id: "3,3", terrain: ["grass"] }],
    ]);
    map.show({ places, units: new Map(), factions: game.factions });
  });
  const green = async (place) => (await colourAt(page, place))[1];
  expect(await green("2,2")).toBeGreaterThan((await green("3,3")) + 40);
  expect(await green("3,3")).toBeGreaterThan((await green("4,4")) + 40);
  await at(page, ({ map }) => map.show(undefined));
  expect(await colourAt(page, "4,4")).toEqual(live);
  await at(page, ({ map }) => map.setLayer("test", { tints: new Map([["4,4", "#f00"]]) }));
  expect(await colourAt(page, "4,4")).toEqual([255, 0, 0, 255]);

  await page.locator(".map-legend summary").click();
  await expect(page.locator(".map-legend li")).toContainText(["grass", "remembered", "unknown", "first", "blue"]);
  const colours = await at(page, ({ map }) => ["first", "blue"].map((id) => map.colourOf(id).colour));
  expect(colours).toEqual(["#d55e00", "#0072b2"]);
});

test("a large world is loaded only near the view, however far out it is zoomed", async ({ page, server }) => {
  const areas = [];
  page.on("request", (request) => request.url().endsWith("/GetView") && areas.push(request.postDataJSON().viewport));
  const recipe = { ruleset: "peoples-tactics", width: 300, height: 300, factions: 2, units: 20, seed: "1" };
  await open(page, server, "", { scenario: undefined, recipe });
  const isLoaded = () => at(page, ({ game, map }) => map.visiblePlaces().every((place) => game.places.has(place)));
  await expect.poll(isLoaded).toBe(true);
  expect(areas.length).toBeLessThanOrEqual(4);

  const before = areas.length;
  await at(page, ({ map }) => map.centre("290,290"));
  for (let presses = 0; presses < 12; presses++) await page.locator(".map").press("-");
  await expect.poll(isLoaded).toBe(true);
  for (const { east, south } of areas.slice(before)) expect(Math.min(east, south)).toBeGreaterThan(200);
  await expect.poll(() => colourAt(page, "290,290")).not.toEqual([0x23, 0x2b, 0x34, 255]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true });

  test("a tap picks, and a pinch zooms", async ({ page, server }) => {
    await open(page, server, hexes("odd-q"));
    const [{ x, y }, fitted] = [await onPage(page, "3,3"), await gap(page)];
    await page.touchscreen.tap(x, y);
    expect((await heard(page)).pick).toEqual({ place: "3,3", touch: true });

    const browser = await page.context().newCDPSession(page);
    const fingers = (type, ...offsets) =>
      browser.send("Input.dispatchTouchEvent", { type, touchPoints: offsets.map((by, id) => ({ x: x + by, y, id })) });
    await fingers("touchStart", -30, 30);
    await fingers("touchMove", -60, 60);
    await fingers("touchEnd");
    await expect.poll(() => gap(page)).toBeCloseTo(fitted * 2, 0);
    expect((await heard(page)).pick.place).toBe("3,3");
  });
});
