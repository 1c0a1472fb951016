import { create, type DescMethod, type MessageInitShape, type MessageShape } from "@bufbuild/protobuf";
import { call, type Request } from "./calls.js";
import { aMessage } from "./checks.js";
import { methods, type WatchResponse } from "./generated/index.js";
import { checkOptions, checkSettings, type CallOptions, type ClientSettings } from "./settings.js";
import { watch } from "./transport.js";

type Method<M extends DescMethod> = (
  request?: MessageInitShape<M["input"]>,
  options?: CallOptions,
) => Promise<MessageShape<M["output"]>>;

type Methods = { [Name in keyof typeof methods as Exclude<Name, "watch">]: Method<(typeof methods)[Name]> };

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type --
   The class gives itself these methods. */
export interface Api extends Methods {}

/** Every method of every service. */
export abstract class Api {
  readonly #settings: ClientSettings;

  constructor(settings: ClientSettings) {
    checkSettings(settings, "settings");
    this.#settings = settings;
  }

  static {
    for (const method of Object.values<DescMethod>(methods).filter((method) => method !== methods.watch)) {
      Object.assign(this.prototype, {
        [method.localName](this: Api, request = {}, options = {}) {
          return this.#call(method, request, options);
        },
      });
    }
  }

  /** An accessor, so that logging a client does not print its token. */
  get settings(): Readonly<ClientSettings> {
    return this.#settings;
  }

  /** One stream of whole updates, which throws if it breaks. A `Game` picks up after breaks. */
  watch(
    request: MessageInitShape<typeof methods.watch.input>,
    options: CallOptions = {},
  ): AsyncIterable<WatchResponse> {
    return watch(this.#settings, this.#request(methods.watch, request, options), options);
  }

  /** The turn that a change is meant for, if it names none. */
  protected abstract intendedTurn(request: Request, options: CallOptions): number | Promise<number>;

  async #call(method: DescMethod, fields: Record<string, unknown>, options: CallOptions) {
    const request = this.#request(method, fields, options);
    if ("requestId" in request) {
      // Unlike `randomUUID`, this works in a page that came over plain HTTP.
      request.requestId ||= crypto.getRandomValues(new Uint32Array(4)).join("-");
      if ("turn" in request) request.turn ||= await this.intendedTurn(request, options);
    }
    return call(this.#settings, method, request, options);
  }

  #request(method: DescMethod, fields: Record<string, unknown>, options: CallOptions): Request {
    aMessage(method.input)(fields, "request");
    checkOptions(options, "options");
    const request: Request = { ...create(method.input, fields) };
    if ("campaign" in request) request.campaign ||= this.#settings.campaign;
    if ("asFaction" in request) request.asFaction ||= this.#settings.asFaction;
    return request;
  }
}
