import { Memock, withMemock, type RecordedRequest } from "memock";

const calls: RecordedRequest[] = await withMemock({ seed: 1, fixture: ["a.yaml", {}] }, (mock) =>
  mock.requestsFor("thread.addMessages"),
);
await using mock = await Memock.start({ clock: null, ingest: 30 });
const time: Date = await mock.run(() => mock.now());
await mock.fail({ connection: "close", afterCommit: true });

// @ts-expect-error
await mock.fail({ after_commit: true });
// @ts-expect-error
await Memock.start({ ingest: "later" });
// @ts-expect-error
new Memock();
