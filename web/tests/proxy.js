/** A reverse proxy such as a club's: it serves the server under a prefix, and refuses a body over 1 MiB. */

import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { buffer } from "node:stream/consumers";

const PREFIX = "/club/daymarch";

/** Answers as a proxy does of its own. */
export const errorPage = (status) => (response) =>
  response.writeHead(status, { "content-type": "text/html" }).end(`<html><h1>${status}</h1></html>`);

export class ReverseProxy {
  /** The paths that have been asked for outside the prefix, or with too large a body. */
  refused = [];
  /** By the last part of a path, such as "Watch": what answers in the server's place. */
  faults = {};

  #http = createServer((request, response) => this.#serve(request, response).catch(() => response.destroy()));
  #target;

  /** @param {string} target The server's address. */
  async start(target) {
    this.#target = target;
    await once(this.#http.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#http.address().port}${PREFIX}`;
  }

  stop() {
    this.#http.close();
    this.#http.closeAllConnections();
  }

  async #serve(request, response) {
    const { url, method, headers } = request;
    const body = await buffer(request);
    const status = !url.startsWith(`${PREFIX}/`) ? 404 : body.length > 1 << 20 ? 413 : undefined;
    if (status) this.refused.push(url);
    const fault = status ? errorPage(status) : this.faults[url.split("/").at(-1)];
    if (fault) return fault(response);

    const call = forward(this.#target + url.slice(PREFIX.length), { method, headers }).end(body);
    call.on("error", () => response.destroy());
    response.on("close", () => call.destroy());
    const [answer] = await once(call, "response");
    answer.pipe(response.writeHead(answer.statusCode, answer.headers));
  }
}
