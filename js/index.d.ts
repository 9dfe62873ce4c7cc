/** A fixture or a snapshot, or its file: a path from the working directory, or a `file:` URL. */
export type Fixture = string | object;

export interface Options {
  /** The starting data. By default, there is none. */
  fixture?: Fixture | readonly Fixture[];
  /** Decides ids, made-up data, and which requests a fault with a probability hits. */
  seed?: number;
  /** Make up a record for an unknown id, instead of answering 404. */
  generate?: boolean;
  /** Where the fixed clock starts, by default on 2025-01-01 UTC. Null uses the wall clock. */
  clock?: Date | string | null;
  /** When ingestion happens. A number is a delay in seconds on the workspace's clock. */
  ingest?: "instant" | "held" | number;
  /** The requests allowed a minute. */
  rateLimit?: number;
  /** The episodes that Zep takes before it answers 403. */
  episodeQuota?: number;
  /** The URL that gets webhooks. */
  webhook?: string;
  /** It signs them: `whsec_` and then base64. */
  webhookSecret?: string;
  /** Fail on a violation, whatever the client did with the response. True by default. */
  strict?: boolean;
  /** The mock's URL. By default, `MEMOCK_URL`. */
  url?: string;
  /** For a mock that was started with `--api-key`. By default, `MEMOCK_API_KEY`. */
  apiKey?: string;
}

/** Which requests fail, and how. It needs a status, a body, a delay or a connection. */
export interface Fault {
  /** The whole path, where `*` stands for any text. */
  path?: string;
  method?: string;
  /** An `operationId`, an `API:operationId`, or an SDK's method such as `thread.addMessages`. */
  operation?: string;
  /** How many requests it hits. By default, all. */
  times?: number;
  probability?: number;
  /** From 400 on, it comes with the vendor's own error body. */
  status?: number;
  /** Seconds for the Retry-After header. */
  retryAfter?: number;
  /** Text is sent as it is, and anything else as JSON. */
  body?: unknown;
  contentType?: string;
  /** Real seconds for which the response is held back. */
  delay?: number;
  connection?: "close" | "reset" | "truncate";
  /** Let the request take effect before it fails. */
  afterCommit?: boolean;
}

/** A request that the mock answered, or a webhook that it sent. Bodies are as on the wire. */
export interface RecordedRequest {
  /** In ISO 8601, by the workspace's clock. */
  time: string;
  method: string;
  path: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  body: any;
  /** Its `operationId`, or null for an unknown route. */
  operation: string | null;
  /** Null if a fault prevented a response. */
  status: number | null;
  reply: any;
  hint: string | null;
  violation: boolean;
  fault: boolean;
  webhook: boolean;
}

/** So that these types need neither Node's nor the `esnext.disposable` library. */
type Disposal = typeof Symbol extends { readonly asyncDispose: infer Key extends symbol }
  ? Record<Key, () => Promise<void>>
  : {};

export interface Memock extends Disposal {}

/** A workspace for one test. */
export class Memock {
  private constructor();
  /** Makes a workspace. Call `stop` when the test ends. */
  static start(options?: Options): Promise<Memock>;
  /** The workspace's base URL, for a client that is not redirected. */
  readonly url: string;
  /** A key that the mock accepts. */
  readonly apiKey: string;
  strict: boolean;

  /** Redirects the calls that `action` makes to this workspace, while others are open too. */
  run<Result>(action: () => Result): Result;
  /** Verifies a strict mock, and drops the workspace. */
  stop(): Promise<void>;

  /** Adds a fixture's data to what is there. */
  load(fixture: Fixture): Promise<void>;
  /** A snapshot of the data, the seed, the clock and the ingestion mode. */
  state(): Promise<Record<string, unknown>>;
  /** Goes back to a snapshot. Faults and the journal stay. */
  restore(snapshot: Fixture): Promise<void>;
  /** Goes back to the start, with no faults and an empty journal. Violations stay. */
  reset(): Promise<void>;

  /** The journal, oldest first. */
  requests(): Promise<RecordedRequest[]>;
  /** The entries of an `operationId`, an `API:operationId`, an SDK's method or an event. */
  requestsFor(operation: string): Promise<RecordedRequest[]>;
  /** Rejects if there were violations since the last time. */
  verify(): Promise<void>;

  fail(fault: Fault): Promise<void>;
  clearFaults(): Promise<void>;

  now(): Promise<Date>;
  advance(seconds: number): Promise<void>;
  /** Fixes the clock at a time, which is UTC if it has no offset. */
  setClock(time: Date | string): Promise<void>;
  /** From now on, messages and episodes wait to be ingested. */
  hold(): Promise<void>;
  /** Ingests all that waits, and from now on ingests at once. */
  release(): Promise<void>;

  setWebhook(url: string, secret: string): Promise<void>;
  clearWebhook(): Promise<void>;
  /** Until each that is due is delivered or given up. It rejects after `timeout` real seconds. */
  waitForWebhooks(timeout?: number): Promise<void>;
}

type Test<Result> = (mock: Memock) => Result | PromiseLike<Result>;

/** Runs a test in a workspace of its own, then verifies that workspace and drops it. */
export function withMemock<Result>(test: Test<Result>): Promise<Result>;
export function withMemock<Result>(options: Options, test: Test<Result>): Promise<Result>;

export {};
