import { create } from "@bufbuild/protobuf";
import { Api } from "./api.js";
import { CampaignState, CampaignStatusSchema, Mode, Role, WatchResponseSchema } from "./generated/index.js";
import type * as v1 from "./generated/index.js";
import { Retries } from "./retries.js";
import { checkOptions, type CallOptions, type ClientSettings } from "./settings.js";

const TAKES_ORDERS = [CampaignState.OPEN, CampaignState.PAUSED, CampaignState.HELD];

/** An update, and the rules that hold after it. */
interface Step {
  update: v1.WatchResponse;
  rules: v1.GetRulesResponse;
}

/** The whole campaign, as an update to an empty copy. */
export async function takeSnapshot(api: Api, options: CallOptions): Promise<Step> {
  const snapshot = await api.getSnapshot({}, options);
  const update = create(WatchResponseSchema, { ...snapshot, $typeName: undefined });
  return { update, rules: await api.getRules({}, options) };
}

/**
 * A campaign as its token may know it, with every method of the API. A change is for the turn that the copy shows.
 *
 * The copy changes only while `updates`, `refresh` or one of the waits is awaited, and always by whole updates.
 */
export class Game extends Api {
  /** The open turn. */
  turn = 0;
  seasons: string[] = [];
  rules: v1.GetRulesResponse;
  status: v1.CampaignStatus = create(CampaignStatusSchema);
  readonly factions = new Map<string, v1.Faction>();
  readonly places = new Map<string, v1.Place>();
  readonly units = new Map<string, v1.Unit>();
  questions: v1.Question[] = [];
  messages: v1.ReportMessage[] = [];
  /** The faction's news, from the start of the turn in which the last snapshot was taken. */
  feed: v1.FeedItem[] = [];

  #cursor = "";
  /** Counts the updates, so that a stream can tell that another has overtaken it. */
  #version = 0;

  /** Use `Client.follow`. */
  constructor(settings: ClientSettings, snapshot: Step) {
    super(settings);
    this.rules = snapshot.rules;
    this.#apply(snapshot);
  }

  /** The caller's own; empty for a game master. */
  get faction(): string {
    return this.status.faction;
  }

  get myUnits(): v1.Unit[] {
    return [...this.units.values()].filter((unit) => unit.faction === this.faction);
  }

  /** The questions that wait for the caller's answer. A battle that has been put off is not among them. */
  get myQuestions(): v1.Question[] {
    return this.questions.filter((question) => question.faction === this.faction && !question.putOff);
  }

  /** Whether the caller can give orders now, and has not said that it is ready. */
  get isMyGo(): boolean {
    const { turn, state, mode, go, seat, seats } = this.status;
    // A game master who acts as a faction speaks for all of its seats.
    const own = seats.filter(({ id, faction }) => faction === this.faction && (!seat || id === seat));
    const isAwaited = own.some(({ role, ready, out }) => role === Role.PLAYER && !ready && !out);
    const isOpen = turn === this.turn && TAKES_ORDERS.includes(state);
    return isAwaited && isOpen && (mode !== Mode.IN_SEQUENCE || go === this.faction);
  }

  /** Whether the campaign has ended, or is archived. */
  get isOver(): boolean {
    return this.status.state === CampaignState.ENDED || this.status.state === CampaignState.ARCHIVED;
  }

  /**
   * Applies each update and then yields it. The first comes at once. After a break it picks up where it was, and it
   * ends only with an error that a retry cannot mend. An update that is `stale` has replaced the whole copy.
   */
  async *updates(options: CallOptions = {}): AsyncGenerator<v1.WatchResponse, never> {
    checkOptions(options, "options");
    const { signal, timeoutMs = Infinity } = options;
    const retries = new Retries(this.settings, { signal, timeoutMs });
    for (;;) {
      try {
        let version = this.#version;
        for await (const update of this.watch({ cursor: this.#cursor }, retries.remaining)) {
          const step = await this.#complete(update, retries.remaining);
          if (version !== this.#version) break;
          this.#apply(step);
          version = this.#version;
          retries.failures = 0;
          yield step.update;
        }
      } catch (error) {
        await retries.after(error);
      }
    }
  }

  /** Brings the copy up to date. */
  async refresh(options: CallOptions = {}): Promise<void> {
    checkOptions(options, "options");
    await this.waitUntil(() => true, { ...options, timeoutMs: options.timeoutMs ?? this.settings.timeoutMs });
  }

  /** Brings the copy up to date, and keeps it so until the condition holds. */
  async waitUntil(condition: () => boolean, options?: CallOptions): Promise<void> {
    // eslint-disable-next-line @typescript-eslint/no-unused-vars
    for await (const _ of this.updates(options)) if (condition()) return;
  }

  /** Waits until the caller has orders to give or a question to answer. False if the campaign is over instead. */
  async waitForGo(options?: CallOptions): Promise<boolean> {
    await this.waitUntil(() => this.isOver || this.isMyGo || this.myQuestions.length > 0, options);
    return !this.isOver;
  }

  /** Waits until a later turn is open than the copy shows. False if the campaign is over instead. */
  async waitForNextTurn(options?: CallOptions): Promise<boolean> {
    const turn = this.turn;
    await this.waitUntil(() => this.isOver || Math.min(this.turn, this.status.turn) > turn, options);
    return !this.isOver;
  }

  /** Waits until the campaign is over. One that was archived without ending has no `Ending`. */
  async waitForEnd(options?: CallOptions): Promise<v1.Ending | undefined> {
    await this.waitUntil(() => this.isOver, options);
    return this.status.ending;
  }

  protected intendedTurn(): number {
    return this.turn;
  }

  /** Fetches what an update calls for, so that it can be applied at one stroke. */
  async #complete(update: v1.WatchResponse, options: CallOptions): Promise<Step> {
    if (!update.stale) return { update, rules: update.rulesRevised ? await this.getRules({}, options) : this.rules };
    const snapshot = await takeSnapshot(this, options);
    snapshot.update.stale = update.stale;
    return snapshot;
  }

  #apply({ update, rules }: Step): void {
    if (update.stale) {
      for (const known of [this.factions, this.places, this.units]) known.clear();
      this.feed = [];
    }
    for (const faction of update.factions) this.factions.set(faction.id, faction);
    for (const place of update.places) this.places.set(place.id, place);
    for (const unit of update.units) this.units.set(unit.id, unit);
    for (const id of update.vanishedUnits) this.units.delete(id);
    for (const item of update.items) this.feed.push(item);
    if (update.status)
      [this.status, this.questions, this.messages] = [update.status, update.questions, update.messages];
    [this.turn, this.seasons, this.rules, this.#cursor] = [update.turn, update.seasons, rules, update.cursor];
    this.#version++;
  }
}
