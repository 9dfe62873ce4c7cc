// One user or graph: what was said, what was learnt from it, and what the agent is told.

import { conversation } from "./conversation.js";
import { draw, h } from "../../dom.js";
import {
  badge,
  card,
  choice,
  code,
  copyButton,
  drawOptions,
  empty,
  filter,
  markChosen,
  Rows,
  scroller,
  time,
} from "../../parts.js";
import { vendorViews } from "../../vendors.js";
import { picture } from "./picture.js";

const KINDS = { user: "user", standard: "graph", session: "session" };
const METHODS = [
  ["v4", "SDK 4: thread.get_context"],
  ["v3", "SDK 3: thread.get_user_context"],
  ["v2", "SDK 2: memory.get"],
];

vendorViews.zep = view;

function view(page) {
  let wanted, open;
  const text = filter("Find a user or thread", page.refresh);
  const detail = h("div");
  const rows = new Rows(page, "ul.choices", (graph) => {
    const choose = () => {
      wanted = graph.key;
      page.refresh();
    };
    const label = h("b", graph.name || graph.id);
    return choice(graph.key, choose, label, h("span.quiet", `${KINDS[graph.kind]} ${graph.id}`));
  });
  const side = card(
    "Users and graphs",
    null,
    h("div.tools", text),
    scroller("Users and graphs", rows.elements),
  );

  async function update({ now }) {
    const query = { text: text.value.trim(), limit: rows.limit, keep: wanted };
    const found = await page.read("zep/graphs", query);
    if (wanted !== query.keep) return;
    const { key, uuid } = found.rows.find((graph) => graph.key === wanted) ?? found.rows[0] ?? {};
    wanted = key ?? wanted;
    rows.show(found, [text.value ? "Nobody matches" : "None yet"]);
    markChosen(rows.list, key);
    if (!open || open.uuid !== uuid) {
      open = uuid ? { uuid, ...graphView(page, uuid) } : { element: advice(page), update() {} };
      detail.replaceChildren(open.element);
    }
    detail.hidden = !uuid && Boolean(text.value);
    await open.update(query.text, now);
  }

  return { element: h("div.split", side, detail), update };
}

function advice(page) {
  const body = '{"messages": [{"role_type": "user", "content": "I live in Lisbon"}]}';
  const curl = `curl ${page.url}/api/v2/sessions/first/memory \\\n  -H "Authorization: Api-Key ${page.key}" \\\n  -d '${body}'`;
  const text =
    "Add a user and a message through Zep's SDK, or start memock with --fixture. Or try:";
  return h("div.card", empty("Zep holds nothing yet", h("p", text), h("pre", curl)));
}

function graphView(page, graph) {
  let context = {};
  let lastSought = "";
  const thread = h("select", { "aria-label": "Thread", onchange: page.refresh });
  const method = h("select", { "aria-label": "SDK", onchange: page.refresh });
  const text = filter("Filter facts", page.refresh);
  const talk = conversation(page);
  const facts = new Rows(page, "ol.facts", fact);
  const [contextBox, pictureBox] = [h("div.context"), h("div")];
  drawOptions(method, METHODS, "v4");

  /** `sought` is the text that found this graph, which may name one of its threads. */
  async function chooseThread(sought) {
    const { rows } = await page.read("zep/threads", { graph, limit: 1000 });
    const pairs = [
      ...rows.map((t) => [t.uuid, t.thread_id ?? t.uuid]),
      ["", "Data added to the graph"],
    ];
    const found =
      sought &&
      sought !== lastSought &&
      (pairs.find(([, name]) => name === sought) ??
        pairs.slice(0, -1).find(([, name]) => name.toLowerCase().includes(sought.toLowerCase())));
    // "Data added" is no choice while it is the only one, so a first thread takes its place.
    const kept = thread.length > 1 && pairs.find(([uuid]) => uuid === thread.value);
    drawOptions(thread, pairs, (found || kept || pairs[0])[0]);
    lastSought = sought;
  }

  async function update(sought, now) {
    await chooseThread(sought);
    const query = { graph, thread: thread.value, text: text.value };
    const [learnt, drawn, told] = await Promise.all([
      page.read("zep/facts", { ...query, limit: facts.limit }),
      page.read("zep/picture", query),
      page.read("zep/context", query),
      talk.update(query),
    ]);
    for (const row of [...learnt.rows, ...drawn.edges]) {
      row.has_ended = row.invalid_at !== null && new Date(row.invalid_at) <= new Date(now);
    }
    facts.show(learnt, [
      query.text ? "No fact matches" : "No facts yet",
      "Facts come from what is said, once it is ingested.",
    ]);
    context = told;
    draw(contextBox, context[method.value] ?? null, contextText);
    draw(pictureBox, drawn, picture);
  }

  const element = h(
    "div.grid",
    card("Conversation", thread, talk.element),
    card(
      "Context now",
      [method, copyButton("Copy", () => context[method.value] ?? "")],
      contextBox,
    ),
    card("Facts", text, scroller("Facts", facts.elements)),
    card("Graph", null, pictureBox),
  );
  return { element, update };
}

function contextText(text) {
  if (text === null) return empty("A context belongs to a thread");
  return text
    ? code(text)
    : empty("It is empty", h("p", "SDK 4 gets no context for a thread with no messages."));
}

function fact({ content, name, rating, valid_at, invalid_at, has_ended, is_aside, is_recalled }) {
  const validity = invalid_at
    ? [time(valid_at), " to ", time(invalid_at)]
    : ["since ", time(valid_at)];
  const marks = [
    has_ended && badge("ended", "warn"),
    is_aside && badge("not the user's words"),
    is_recalled && badge("in context", "good"),
  ];
  return h(
    has_ended ? "li.ended" : "li",
    h("div.beside", h("p.text", { dir: "auto" }, content), h("span.marks", marks)),
    h(
      "div.quiet",
      h("code", name),
      h("span", validity),
      rating !== null && h("span", `rated ${rating}`),
    ),
  );
}
