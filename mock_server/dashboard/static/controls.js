// What the control API can do to a workspace.

import { draw, h } from "./dom.js";
import { badge, card, count } from "./parts.js";

export function controls(page) {
  const parts = [faults(page), ingestion(page), data(page)];
  const [first, ...others] = parts.map((part) => part.element);
  const update = (state) => Promise.all(parts.map((part) => part.update?.(state)));
  return { element: h("div.grid", first, h("div.stack", others)), update };
}

/** Gives a line for the outcome, and a wrapper for handlers that fills it in. */
function outcomes(page) {
  const line = h("p.outcome", { role: "status" });
  const act = (action) => async (event) => {
    event.preventDefault();
    try {
      line.replaceChildren((await action(event)) ?? "");
    } catch (error) {
      line.replaceChildren(h("span.problem", error.message));
    }
    page.refresh();
  };
  return [line, act];
}

function faults(page) {
  const [outcome, act] = outcomes(page);
  const [list, names] = [h("ul.faults"), h("datalist", { id: "operations" })];
  const field = (label, name, more) => h("label", label, h("input", { name, ...more }));
  const add = act(async () => {
    const given = [...form.elements].filter(({ name, value }) => name && value.trim());
    const fault = given.map(({ name, type, value }) => [
      name,
      type === "number" ? Number(value) : value.trim(),
    ]);
    await page.control("POST", "/faults", Object.fromEntries(fault));
    return "The fault is set.";
  });
  const clear = act(async () => {
    await page.control("DELETE", "/faults");
    return "The faults are cleared.";
  });
  const onchange = ({ target }) => {
    // These two send nothing, so they take no status.
    if (["close", "reset"].includes(target.value)) form.elements.status.value = "";
  };
  const connections = ["close", "reset", "truncate"].map((name) => h("option", name));
  const form = h(
    "form.body",
    { onsubmit: add },
    h(
      "div.fields",
      field("Operation", "operation", { list: "operations", placeholder: "any" }),
      field("Path", "path", { placeholder: "any, or /api/v4/threads/*" }),
      field("Status", "status", { type: "number", min: 200, max: 599, value: 503 }),
      field("Times", "times", { type: "number", min: 1, value: 1, placeholder: "always" }),
      field("Delay in seconds", "delay", {
        type: "number",
        min: 0,
        step: "any",
        placeholder: "none",
      }),
      h(
        "label",
        "Connection",
        h(
          "select",
          { name: "connection", onchange },
          h("option", { value: "" }, "intact"),
          connections,
        ),
      ),
    ),
    h(
      "div.actions",
      h("button.primary", "Add fault"),
      h("button", { type: "button", onclick: clear }, "Clear faults"),
    ),
    outcome,
    names,
  );

  async function update(state) {
    draw(list, state.faults, (set) => set.map(fault));
    if (names.hasChildNodes()) return;
    const all = Object.values(await page.read("operations")).flat();
    const known = new Set(all.flatMap(({ name, sdk_method }) => [name, sdk_method ?? name]));
    names.append(...[...known].sort().map((value) => h("option", { value })));
  }

  return { element: card("Faults", null, form, list), update };
}

function fault({ effect, method, path, operations, times, probability, hits }) {
  const reach =
    [operations.join(", "), method, path !== "*" && path].filter(Boolean).join(" ") || "any call";
  const chance = probability < 1 ? `, with a chance of ${probability}` : "";
  const use = badge(
    times ? `hit ${hits} of ${times}` : `hit ${hits}`,
    hits === times ? "plain" : "warn",
  );
  return h("li.beside", h("span", h("b", effect), " for ", h("code", reach), chance), use);
}

function ingestion(page) {
  const [outcome, act] = outcomes(page);
  const summary = h("p");
  const button = (label, mode) => {
    const onclick = act(() => page.control("POST", "/ingest", { mode }).then(() => null));
    return h("button", { onclick }, label);
  };
  const help = h(
    "p.quiet",
    "While it is held, messages are stored and nothing is learnt from them, as at a busy service.",
  );

  function update({ ingestion: { mode }, waiting }) {
    draw(summary, [mode, waiting], () => [
      badge(mode, mode === "instant" ? "good" : "warn"),
      ` ${count(waiting, "episode")} waiting`,
    ]);
  }

  const actions = h("div.actions", button("Hold", "held"), button("Release", "instant"));
  return {
    element: card("Ingestion", null, h("div.body", summary, help, actions, outcome)),
    update,
  };
}

function data(page) {
  const [outcome, act] = outcomes(page);
  const download = act(async () => {
    const href = URL.createObjectURL(await (await page.control("GET", "/state")).blob());
    h("a", { href, download: `memock-${page.label}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
  const reset = act(async () => {
    if (!confirm(`Reset the workspace ${page.label}? All that was written to it is lost.`)) return;
    await page.control("POST", "/reset");
    return "The workspace is as it started.";
  });
  const help = h(
    "p.quiet",
    "A snapshot starts a later mock here, with --fixture. A reset goes back to the starting data, and clears faults and requests.",
  );
  const actions = h(
    "div.actions",
    h("button", { onclick: download }, "Download snapshot"),
    h("button.danger", { onclick: reset }, "Reset"),
  );
  return { element: card("Data", null, h("div.body", help, actions, outcome)) };
}
