/** A real `daymarch up` for each worker, and pages that are signed in to it. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";
import { ReverseProxy } from "./proxy.js";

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

export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

/** Where a control's centre is, once it can be pressed. */
export async function centreOf(control) {
  await control.click({ trial: true });
  const { x, y, width, height } = await control.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * Lets the page's calls of a method reach the server, and loses their answers until `mend` is called.
 * `requests` are the calls that the server has answered meanwhile.
 */
export async function loseAnswers(page, method) {
  const requests = [];
  let isBroken = true;
  await page.route(`**/daymarch.v1.${method}`, async (route) => {
    if (!isBroken) return route.continue();
    await route.fetch();
    requests.push(route.request().postDataJSON());
    await route.abort();
  });
  return { requests, mend: () => (isBroken = false) };
}

/** Notes a page's uncaught errors, breaches of the content security policy, and calls to other hosts. */
function noteFaults(page, faults) {
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
  page.on("request", (request) => {
    const { protocol, hostname, search } = new URL(request.url());
    const isOurs = ["127.0.0.1", "daymarch.test"].includes(hostname);
    if (protocol.startsWith("http") && (!isOurs || search)) faults.push(request.url());
  });
}

/**
 * Every test also fails on any such fault, in any of its pages.
 * `phone` is a page in a second browser, and `front` a proxy in front of the server.
 */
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
  front: async ({ server }, use) => {
    const proxy = new ReverseProxy();
    await proxy.start(server.url);
    await use(proxy);
    proxy.stop();
  },
  context: async ({ context }, use) => {
    const faults = [];
    context.on("page", (page) => noteFaults(page, faults));
    await use(context);
    await Promise.all(context.pages().map((page) => page.unrouteAll({ behavior: "ignoreErrors" })));
    expect(faults).toEqual([]);
  },
  phone: async ({ browser }, use) => {
    const [page, faults] = [await browser.newPage({ viewport: { width: 390, height: 800 }, hasTouch: true }), []];
    noteFaults(page, faults);
    await use(page);
    await page.close();
    expect(faults).toEqual([]);
  },
});

export { expect };
