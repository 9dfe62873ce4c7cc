// What each API serves, and how we know what the vendor does.

import { draw, h } from "./dom.js";
import { badge, card, count, drawOptions, empty, filter } from "./parts.js";

const EVIDENCE = {
  documented: ["good", "the vendor's docs"],
  sdk: ["good", "the source of its SDK"],
  observed: ["good", "a public log"],
  oss: ["warn", "the vendor's open-source server"],
  assumed: ["warn", "our own choice"],
};

// So that addMessages finds add_messages.
const folded = (text) => text.replaceAll("_", "").toLowerCase();

export function operations(page) {
  let apis;
  const api = h("select", { "aria-label": "API", onchange: page.refresh });
  const text = filter("Filter operations", page.refresh);
  const list = h("div");
  const legend = Object.entries(EVIDENCE).map(([name, [tone, source]]) =>
    h("span", badge(name, tone), ` ${source}`),
  );
  const note = h("p.note.quiet", h("span", "Nothing was compared with a live service."), legend);

  async function update() {
    apis ??= await page.read("operations");
    drawOptions(
      api,
      [["", "Every API"], ...Object.keys(apis).map((name) => [name, name])],
      api.value,
    );
    const wanted = folded(text.value.trim());
    const fits = (o) =>
      folded([o.id, o.method, o.path, o.sdk_method, o.evidence].join(" ")).includes(wanted);
    const groups = Object.entries(apis)
      .map(([name, all]) => [name, all.filter(fits)])
      .filter(([name, found]) => found.length && ["", name].includes(api.value));
    draw(list, groups, () => (groups.length ? groups.map(group) : empty("No operation matches")));
  }

  return { element: card("Operations", [api, text], note, list), update };
}

function group([name, found]) {
  const row = ({ id, method, path, sdk_method, evidence, is_made_up }) =>
    h(
      "li",
      h("b", id, is_made_up && badge("made-up reply")),
      h("code", `${method} ${path}`),
      h("code.quiet", sdk_method),
      h("span", badge(evidence, EVIDENCE[evidence]?.[0])),
    );
  return [
    h("h3.group", name, h("span.quiet", count(found.length, "operation"))),
    h("ul.operations", found.map(row)),
  ];
}
