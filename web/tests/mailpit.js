/** A real mail server, which keeps what it is sent. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, ROOT } from "./fixtures.js";

async function freePorts(count) {
  const holders = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(holders.map((holder) => once(holder, "listening")));
  const ports = holders.map((holder) => holder.address().port);
  await Promise.all(holders.map((holder) => once(holder.close(), "close")));
  return ports;
}

export class Mailpit {
  #folder = mkdtempSync(join(tmpdir(), "mailpit-"));
  #process;
  #exited;
  #api;

  /** Gives the URL for `--smtp`. */
  async start() {
    const [port, apiPort] = await freePorts(2);
    this.#process = spawn(join(ROOT, "scripts/mail-server"), ["smtp", this.#folder, port, apiPort], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.#exited = once(this.#process, "exit");
    const first = await Promise.race([once(this.#process.stdout, "data"), this.#exited]);
    expect(String(first), "what the mail server says at its start").toContain("Ready");
    this.#api = `http://127.0.0.1:${apiPort}/api/v1`;
    return `smtp://host%40example.org:p%40ss%20word@127.0.0.1:${port}`;
  }

  async finish() {
    this.#process.kill();
    await this.#exited;
    rmSync(this.#folder, { recursive: true });
  }

  /** Waits for a mail to an address with a link of this kind, `confirm` or `link`, and gives the latest such link. */
  async link(address, kind) {
    const get = async (path) => (await fetch(`${this.#api}/${path}`)).json();
    const pattern = new RegExp(`http\\S+#campaign=[\\w-]+&${kind}=\\S+`);
    let found;
    await expect(async () => {
      const { messages } = await get(`search?${new URLSearchParams({ query: `to:${address}` })}`);
      const mails = await Promise.all(messages.map(({ ID }) => get(`message/${ID}`)));
      found = mails.map(({ Text }) => Text.match(pattern)?.[0]).find(Boolean);
      expect(found, `a mail to ${address} with a ${kind} code`).toBeDefined();
    }).toPass({ intervals: [50], timeout: 30_000 });
    return found;
  }
}
