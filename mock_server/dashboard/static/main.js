// Keeps the chosen view current. A view is a function of `page` that gives {element, update}.

import { baseUrl, control, hasKey, namedWorkspace, read, Refusal, setKey } from "./api.js";
import { controls } from "./controls.js";
import { draw, h } from "./dom.js";
import { operations } from "./operations.js";
import { count, drawOptions, empty } from "./parts.js";
import { requests } from "./requests.js";
import { vendorViews } from "./vendors.js";

const VIEWS = { requests, ...vendorViews, controls, operations };
const POLL_MS = 700;
const $ = (selector) => document.querySelector(selector);

/** Null until one is chosen, or has been used. */
let workspace = new URLSearchParams(location.search).get("workspace") ?? namedWorkspace ?? null;
let shown = {};
let isDirty = false;
let wake = () => {};

function refresh() {
  isDirty = true;
  wake();
}

function choose(name) {
  workspace = name;
  refresh();
}

/** The reader's own choice, which outlasts a reload. */
function pick(name) {
  history.replaceState(null, "", `?${new URLSearchParams({ workspace: name })}${location.hash}`);
  $("#workspace").focus();
  choose(name);
}

function open(name, chosen, exists) {
  const page = {
    url: baseUrl(chosen),
    key: hasKey() ? "$MEMOCK_API_KEY" : "any-key",
    label: chosen || "default",
    refresh,
    read: (view, query) => read(view, { ...query, workspace: chosen }),
    control: (...call) => control(chosen, ...call),
  };
  const view = exists ? VIEWS[name](page) : absent();
  $("main").replaceChildren(view.element);
  document.title = `${title(name)} · memock`;
  for (const link of $("nav").children) {
    link.setAttribute("aria-current", link.hash === `#${name}` ? "page" : "false");
  }
  return view;
}

function absent() {
  const advice = h("p", "It is made on its first call, and it goes when its test ends.");
  return { element: empty("This workspace does not exist now", advice), update() {} };
}

async function update() {
  const chosen = workspace ?? "";
  const status = await read("status", { workspace: chosen });
  if (workspace === null && status.latest !== null) return choose(status.latest);
  if (chosen !== (workspace ?? "")) return;
  const names = [...new Set([...status.workspaces, chosen])];
  drawOptions(
    $("#workspace"),
    names.map((name) => [name, name || "(default)"]),
    chosen,
  );
  showNotices(notices(status, chosen));

  const name = Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : "requests";
  const place = JSON.stringify([name, chosen, !status.workspace]);
  if (shown.place !== place) shown = { place, view: open(name, chosen, status.workspace) };
  const state = JSON.stringify({ ...status.workspace, now: null });
  if (shown.state !== state) {
    await shown.view.update(status.workspace);
    shown.state = state;
  }
}

/** What could explain a missing memory, or a missing request. Each is [text, workspace to offer]. */
function notices({ workspace: state, latest }, chosen) {
  const faults = state?.faults.filter((fault) => fault.hits !== fault.times).length;
  const waiting = state && `${count(state.waiting, "episode")} waiting`;
  return [
    faults && [`${count(faults, "fault")} set. Calls may fail on purpose.`],
    state?.ingestion.mode === "held" && [`Ingestion is held, with ${waiting}.`],
    state?.ingestion.mode === "delayed" && [
      `Ingestion takes ${state.ingestion.seconds} s, with ${waiting}.`,
    ],
    latest !== null && latest !== chosen && ["The latest call went to another workspace.", latest],
  ].filter(Boolean);
}

function showNotices(lines) {
  const offer = (name) =>
    h("button.link", { onclick: () => pick(name) }, `Show ${name || "the default"}`);
  draw($("#notices"), lines, () =>
    lines.map(([text, name]) =>
      name === undefined ? h("p", text) : h("p.aside", text, offer(name)),
    ),
  );
}

function askForKey() {
  shown = {};
  $("main").replaceChildren();
  showNotices([]);
  const form = $("#sign-in");
  form.hidden = false;
  form.querySelector(".problem").textContent = hasKey() ? "That is not one of its keys." : "";
  form.elements.key.focus();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      // A header takes nothing else, and neither does --api-key.
      setKey(form.elements.key.value.trim().replace(/[^ -~]/g, "?"));
      form.reset();
      form.hidden = true;
      resolve(refresh());
    };
  });
}

/** One update at a time, so that an old reply never overwrites a newer one. */
async function run() {
  for (;;) {
    if (isDirty) shown.state = null;
    isDirty = false;
    try {
      if (!document.hidden) await update();
    } catch (error) {
      if (error.status === 401) await askForKey();
      else if (error instanceof Refusal) showNotices([[error.message]]);
      else showNotices([[`memock does not answer (${error.message}). This page keeps trying.`]]);
    }
    if (!isDirty) await new Promise((resolve) => setTimeout((wake = resolve), POLL_MS));
  }
}

const title = (name) => name[0].toUpperCase() + name.slice(1);

$("nav").append(...Object.keys(VIEWS).map((name) => h("a", { href: `#${name}` }, title(name))));
$("#workspace").addEventListener("change", ({ target }) => pick(target.value));
addEventListener("hashchange", refresh);
run();
