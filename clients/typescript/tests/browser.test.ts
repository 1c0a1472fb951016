/** The package as it is installed, in a page of another origin in Chromium. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { connect } from "daymarch-client";
import { serve, server } from "./rig.js";

/** Does a bundler's job, by turning the names of packages into the paths of their modules. */
function resolved(source: string) {
  return source.replace(/ from "((?:@|daymarch).+)"/g, (_, name: string) => {
    return ` from "${new URL(import.meta.resolve(name)).pathname}"`;
  });
}

const PAGE = `<script type="module">
  import { connect, file } from "daymarch-client";

  async function play() {
    const game = await (await connect(location.hash.slice(1))).follow();
    await game.submitOrders({ file: file("# A long remark.\\n".repeat(40_000) + "1 hold") });
    await Promise.all([game.waitForNextTurn(), game.markReady()]);
    const order = game.feed.find(({ news }) => news.case === "order").news.value;
    return [game.turn, order.text, await game.markReady({ turn: 1 }).catch((error) => error.reason)].join();
  }
  fetch("/result", { method: "POST", body: await play().catch(String) });
</script>`;

test("a page plays a turn", async (t) => {
  const page = new EventEmitter();
  const origin = await serve(t, async (request, response) => {
    if (request.url === "/result") page.emit("result", await text(request));
    if (!request.url?.endsWith(".js")) return void response.setHeader("content-type", "text/html").end(resolved(PAGE));
    const module = await readFile(fileURLToPath(`file://${request.url}`), "utf8");
    response.setHeader("content-type", "text/javascript").end(resolved(module));
  });
  await server.restart(`--allow-origin=${origin}`);
  const host = await connect({ server: server.url, token: server.token });
  const bots = ["horde", "greenwood", "deephold"];
  const { seats } = await host.createCampaign({
    name: "page",
    demo: "medokh",
    bots,
    settings: { resolveWhenReady: true },
  });

  const options = ["--headless", "--no-first-run", "--disable-background-networking", "--disable-component-update"];
  if (process.getuid?.() === 0) options.push("--no-sandbox");
  options.push(`--user-data-dir=${server.data}/chromium`, `${origin}/#${server.url}/#token=${seats[0].token}`);
  const browser = spawn(process.env.CHROMIUM ?? "chromium", options, { stdio: "ignore" });
  t.after(() => browser.kill() && once(browser, "exit"));
  assert.deepEqual(await once(page, "result"), ["2,1 hold,WRONG_TURN"]);
});
