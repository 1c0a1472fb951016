/** The map during a review, and during a trial of a re-run. */

import { demo, expect, hoverOver, press, test } from "./fixtures.js";
import { part, resolve, submit, unfold } from "./hosting.js";

/** Has the page note each scene that its map is given. Gives a function that reads the one that is shown. */
async function watchMap(page) {
  await page.evaluate(async () => {
    const { map } = (await import("/main.js")).current();
    const show = map.show.bind(map);
    map.show = (scene) => show((window.scene = scene));
  });
  return () =>
    page.evaluate(() => ({ units: [...window.scene.units.values()], places: [...window.scene.places.values()] }));
}

/** What a map draws of a world. */
const drawn = ({ units, places }) => ({
  units: Object.fromEntries(
    units.map(({ id, faction, at, aboard, troops, health }) => [id, { faction, at, aboard, troops, health }]),
  ),
  places: Object.fromEntries(
    places.map(({ id, owner, terrain, roads, values }) => [id, { owner, terrain, roads, values }]),
  ),
});

test("in every game, a review shows the world that publishing then brings", async ({ page, server }) => {
  const { games } = await server.call("CampaignService/ListGames", {});
  for (const { id, demoFactions: bots } of games) {
    const { name: campaign } = await server.create(demo(id), { bots, settings: { review: true } });
    const world = async () => drawn(await server.call("MapService/GetView", { campaign }));
    const start = await world();
    await server.open(page, campaign, server.token);
    await expect(page.getByRole("heading", { name: campaign, exact: true })).toBeVisible();
    const shown = await watchMap(page);
    await server.call("TurnService/ResolveTurn", { campaign, takeDefaults: true });
    await expect(part(page, "What the map shows")).toContainText("After turn 1: not published");
    const reviewed = drawn(await shown());
    await server.call("CorrectionService/PublishTurn", { campaign });
    await expect(part(page, "What the map shows")).toHaveCount(0);
    expect(reviewed, id).not.toEqual(start);
    expect(reviewed, id).toEqual(await world());
  }
});

test("the map flips between before, after and a trial, and says which it shows", async ({ page, server }) => {
  const { name, tokens } = await server.create(demo("medokh"), { settings: { review: true } });
  const { title } = (await server.units(name))[1];
  await submit(server, name, tokens.marches, "1 move 4,7");
  await server.open(page, name, server.token);
  const banner = part(page, "What the map shows");
  const expectShown = async (side, place) => {
    await expect(banner.getByRole("button", { pressed: true })).toHaveText(side);
    for (const one of ["3,7", "4,7", "3,6"]) {
      await hoverOver(page, one);
      await expect(page.locator(".map-caption")).toContainText(one);
      expect((await page.locator(".map-caption").textContent()).includes(title), one).toBe(one === place);
    }
  };
  await resolve(page);
  await expectShown("After", "4,7");
  await press(banner, "Before");
  await expectShown("Before", "3,7");

  const rerun = await unfold(page, "Re-run");
  await rerun.getByLabel("Mended orders").fill("faction marches\n1 move 3,6");
  await press(rerun, "Try it first");
  await expectShown("Trial", "3,6");
  await page.getByRole("tab", { name: "Forces" }).click();
  await expectShown("Before", "3,7");
  await page.getByRole("tab", { name: "Campaign" }).click();
  await rerun.getByLabel("Mended orders").fill("faction marches\n1 hold");
  await expect(banner.getByRole("button")).toHaveText(["Before", "After"]);
  await expectShown("After", "4,7");
});
