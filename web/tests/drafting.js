/** The Orders tab, for the tests of sealed turns. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, demo, expect } from "./fixtures.js";

export const BORDER = readFileSync(join(ROOT, "tests/system/scenarios/border.toml"), "utf8");

export const panel = (page) => page.locator("#panel-orders");
export const field = (page) => page.getByLabel("Order text");
export const state = (page) => panel(page).getByRole("status");
export const openOrders = (page) => page.getByRole("tab", { name: "Orders" }).click();

/** Starts a game's demo, and gives ways to act as one of its seats: in a page, and behind the page's back. */
export async function begin(server, game = "medokh", seat = "marches") {
  const { name: campaign, tokens } = await server.create(demo(game));
  const call = (method, request) => server.call(method, { campaign, ...request }, tokens[seat]);
  return {
    campaign,
    tokens,
    async join(page) {
      await server.open(page, campaign, tokens[seat]);
      await openOrders(page);
      await expect(state(page)).toContainText("The server has");
    },
    send: (text) => call("TurnService/SubmitOrders", { file: { text } }),
    onFile: async () => ((await call("TurnService/ListOrders")).orders ?? []).map((order) => order.text),
    isReady: async () =>
      Boolean((await call("CampaignService/GetCampaign")).status.seats.find(({ id }) => id === seat).ready),
  };
}

/** Notes the layers that the map is given from now on. */
export const watchLayers = (page) =>
  page.evaluate(async () => {
    const { map } = (await import("/main.js")).current();
    const setLayer = map.setLayer.bind(map);
    globalThis.layers = {};
    map.setLayer = (name, layer) => setLayer(name, (globalThis.layers[name] = layer));
  });

export const arrows = (page) =>
  page.evaluate(() =>
    globalThis.layers.orders?.arrows.map(({ places, dashed }) => `${places.join(" ")}${dashed ? " dashed" : ""}`),
  );
