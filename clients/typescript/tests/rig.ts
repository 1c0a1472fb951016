/** A real server, behind a proxy that can be made to fail. DAYMARCH names the binary. */

import assert from "node:assert/strict";
import { spawn, type ChildProcess } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, request, type IncomingMessage, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { buffer } from "node:stream/consumers";
import { after, type TestContext } from "node:test";
import { connect, file, type Game } from "daymarch-client";

const PREFIX = "/daymarch";
const HEARTBEAT = Buffer.alloc(5);
export const CROWD = 6000;

class Server {
  url = "";
  token = "";
  readonly data = mkdtempSync(`${tmpdir()}/daymarch-`);
  #process?: ChildProcess;

  async restart(...options: string[]) {
    await this.kill();
    const args = ["up", `--data=${this.data}`, "--listen=127.0.0.1:0", ...options];
    const env = { ...process.env, RUST_LOG: "error" };
    const child = (this.#process = spawn(process.env.DAYMARCH!, args, { env, stdio: ["ignore", "pipe", "inherit"] }));
    this.url = /http\S+/.exec(String(await once(child.stdout, "data")))![0];
    this.token = readFileSync(`${this.data}/admin.token`, "utf8").trim();
  }

  async kill() {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }
}

export const server = new Server();
await server.restart();
after(async () => {
  await server.kill();
  rmSync(server.data, { recursive: true });
});

/** One request to the proxy. If a fault leaves it unanswered, the connection is cut. */
export class Exchange {
  constructor(
    readonly incoming: IncomingMessage,
    readonly body: Buffer,
    readonly outgoing: ServerResponse,
  ) {}

  async ask() {
    const { url = "", headers } = this.incoming;
    const sent = request(server.url + url.slice(PREFIX.length), { method: "POST", headers, agent: false });
    this.outgoing.on("close", () => sent.destroy());
    return ((await once(sent.end(this.body), "response")) as [IncomingMessage])[0];
  }

  /** Passes on the answer, or some of a stream's messages. A Watch gets many heartbeats. */
  async relay(messages = Infinity) {
    const answer = await this.ask();
    this.outgoing.writeHead(answer.statusCode!, answer.headers);
    if (!this.incoming.url?.endsWith("/Watch")) return void this.outgoing.end(await buffer(answer));
    let held = Buffer.alloc(0);
    for await (const chunk of answer) {
      held = Buffer.concat([held, chunk as Buffer]);
      while (held.length >= 5 && held.length >= 5 + held.readUInt32BE(1)) {
        const message = held.subarray(0, 5 + held.readUInt32BE(1));
        held = held.subarray(message.length);
        await new Promise((sent) => this.outgoing.write(Buffer.concat([HEARTBEAT, message]), sent));
        if (--messages === 0) return;
      }
    }
    this.outgoing.end();
  }

  async loseAnswer() {
    await buffer(await this.ask());
  }

  async hang() {
    await once(this.outgoing, "close");
  }

  refuse(status: number) {
    this.outgoing.writeHead(status, { "content-type": "text/html" }).end("<h1>No</h1>");
  }
}

type Fault = (exchange: Exchange) => unknown;

/** Serves HTTP until the test ends, and gives the address. */
export async function serve(test: TestContext, listener: (...args: Parameters<RequestListener>) => Promise<void>) {
  const http = createServer((incoming, outgoing) => void listener(incoming, outgoing).catch(() => outgoing.destroy()));
  await once(http.listen(0, "127.0.0.1"), "listening");
  test.after(() => http.close().closeAllConnections());
  return `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
}

/** Like nginx, it speaks HTTP/1.1, serves under a path, and takes requests of up to 1 MiB. */
async function startProxy(test: TestContext) {
  const calls: string[] = [];
  const faults = new Map<string, Fault[]>();
  const origin = await serve(test, async (incoming, outgoing) => {
    const exchange = new Exchange(incoming, await buffer(incoming), outgoing);
    const method = incoming.url!.split("/").at(-1)!;
    calls.push(method);
    if (!incoming.url!.startsWith(`${PREFIX}/`)) return exchange.refuse(404);
    if (exchange.body.length > 1 << 20) return exchange.refuse(413);
    await (faults.get(method)?.shift() ?? (() => exchange.relay()))(exchange);
    if (!outgoing.writableEnded) outgoing.socket?.end();
  });
  return {
    url: origin + PREFIX,
    count: (method: string) => calls.filter((called) => called === method).length,
    /** Says what is to become of a method's next calls. */
    fail: (method: string, ...next: Fault[]) => faults.set(method, next),
  };
}

/** A new campaign of Medokh, in which `player` has the first seat. */
export async function setUp(test: TestContext) {
  const proxy = await startProxy(test);
  const host = await connect({ server: proxy.url, token: server.token });
  const { name, seats } = await host.createCampaign({ name: randomUUID(), demo: "medokh" });
  const retried: string[] = [];
  const link = `${proxy.url}/#campaign=${name}&token=${seats[0].token}`;
  const player = await connect(link, { onRetry: (error) => retried.push(error.reason) });
  const master = host.using({ campaign: name });

  async function playTurn() {
    const { places } = await player.getReach({ unit: "2" });
    await player.submitOrders({ file: file(`2 move ${places.at(-1)!.place}`) });
    await master.resolveTurn();
  }
  return { proxy, host, master, player, name, seats, retried, playTurn };
}

/** The copy is what the server would tell a newcomer. */
export async function assertCurrent(game: Game) {
  const snapshot = await game.getSnapshot();
  for (const field of ["factions", "places", "units"] as const) {
    assert.deepEqual(game[field], new Map(snapshot[field].map((each) => [each.id, each])));
  }
  for (const field of ["turn", "seasons", "status", "questions", "messages"] as const) {
    assert.deepEqual(game[field], snapshot[field]);
  }
  assert.deepEqual(game.rules, await game.getRules());
  const first = game.feed.at(0) ?? snapshot.items.at(0);
  if (first) assert.deepEqual(game.feed, (await game.readFeed({ afterNumber: first.number - 1n })).items);
}

/** Edits that add so many units, with such long names, that nothing fits into one message. */
export function crowd() {
  const name = () => randomBytes(149).toString("base64url");
  const edit = (_: unknown, n: number) => `add unit u${n} faction marches at 3,7 troops regiment=1 name "${name()}"`;
  return file(Array.from({ length: CROWD }, edit).join("\n"));
}
