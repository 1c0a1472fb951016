/** A real `daymarch up` for each worker, and pages that are signed in to it. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";

export const ROOT = join(import.meta.dirname, "../..");
const DAYMARCH = process.env.DAYMARCH ?? join(ROOT, "target/debug/daymarch");

export const demo = (game) => readFileSync(join(ROOT, "games", game, "demo.toml"), "utf8");

export class Server {
  #data = mkdtempSync(join(tmpdir(), "daymarch-"));
  #campaigns = 0;
  #process;

  /** A second start takes the address of the first. Gives the lines that it prints from then on. */
  async start(...options) {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    this.#process = spawn(DAYMARCH, ["up", "--data", this.#data, "--listen", listen, ...options], {
      env: { RUST_LOG: "error" },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const lines = createInterface(this.#process.stdout)[Symbol.asyncIterator]();
    this.url = (await lines.next()).value.split(" ").at(-1);
    this.token = readFileSync(join(this.#data, "admin.token"), "utf8").trim();
    return lines;
  }

  async stop() {
    this.#process.kill();
    await once(this.#process, "exit");
  }

  async finish() {
    await this.stop();
    rmSync(this.#data, { recursive: true });
  }

  /** Calls a method such as "MapService/GetView", by default as the host. */
  async call(method, request, token = this.token) {
    const options = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(request) };
    const answer = await (await fetch(`${this.url}/daymarch.v1.${method}`, options)).json();
    if (answer.error) throw new Error(`${method}: ${answer.error.message}`);
    return answer;
  }

  /** Creates a campaign from a scenario's text. Gives its name, and each seat's token by its id. */
  async create(text, more = {}) {
    const name = `c${++this.#campaigns}`;
    const { seats } = await this.call("CampaignService/CreateCampaign", { name, scenario: { text }, ...more });
    return { name, tokens: Object.fromEntries(seats.map((seat) => [seat.id, seat.token])) };
  }

  /** The units as they truly are, by id. */
  async units(campaign) {
    const { units = [] } = await this.call("MapService/GetView", { campaign });
    return Object.fromEntries(units.map((unit) => [unit.id, unit]));
  }

  /** Follows an invitation link, and waits for the map. */
  async open(page, campaign, token) {
    await page.goto(`${this.url}/#${new URLSearchParams({ campaign, token })}`);
    await page.locator("canvas").first().waitFor();
  }
}

/** Brings a place into view, and gives its centre on the page. */
export function locate(page, place) {
  return page.evaluate(async (place) => {
    const { map } = (await import("/main.js")).current();
    map.centre(place);
    const [{ x, y }, frame] = [map.pointOf(place), map.element.getBoundingClientRect()];
    return { x: frame.left + x, y: frame.top + y };
  }, place);
}

export async function hoverOver(page, place) {
  const { x, y } = await locate(page, place);
  await page.mouse.move(x + 1, y);
  await page.mouse.move(x, y);
}

export async function clickOn(page, place) {
  const { x, y } = await locate(page, place);
  await page.mouse.click(x, y);
}

/** Every test also fails on an uncaught error, a breach of the content security policy, or a call to another host. */
export const test = base.extend({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = new Server();
      await server.start();
      await use(server);
      await server.finish();
    },
    { scope: "worker" },
  ],
  page: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on("request", (request) => {
      const { protocol, hostname, search } = new URL(request.url());
      if (protocol.startsWith("http") && (hostname !== "127.0.0.1" || search)) faults.push(request.url());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export { expect };
