/** Finding one's way in the host's lobby and the game master's tab. */

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { press, ROOT } from "./fixtures.js";

export const DAYMARCH = process.env.DAYMARCH ?? join(ROOT, "target/debug/daymarch");

export const confirm = (page, name) => press(page.getByRole("dialog"), name);
export const part = (page, name) => page.getByRole("group", { name, exact: true });
export const row = (within, name) => within.getByRole("listitem", { name, exact: true });
export const file = (name, content) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
export const tokenIn = (link) => new URLSearchParams(new URL(link).hash.slice(1)).get("token");
export const linkFor = (within, seat) => within.getByRole("textbox", { name: `Link for ${seat}` }).inputValue();

export const status = async (server, campaign) =>
  (await server.call("CampaignService/GetCampaign", { campaign })).status;
export const submit = (server, campaign, token, text) =>
  server.call("TurnService/SubmitOrders", { campaign, file: { text } }, token);

/** Runs the command line as the host, and gives what it prints as bytes. */
export async function command({ url, token }, ...words) {
  const options = { env: { DAYMARCH_SERVER: url, DAYMARCH_TOKEN: token }, encoding: "buffer", maxBuffer: Infinity };
  return (await promisify(execFile)(DAYMARCH, words, options)).stdout;
}

export async function unfold(page, name) {
  await part(page, name).getByRole("heading", { name, exact: true }).click();
  return part(page, name);
}

export const openLobby = (page, { url, token }) => page.goto(`${url}/#token=${token}`);

export async function startCreating(page, server, name, source) {
  await openLobby(page, server);
  await page.getByLabel("Name").fill(name);
  await page.getByRole("radio", { name: source }).check();
}

export async function resolve(page) {
  await press(page, "Resolve now");
  await confirm(page, "Resolve");
}
