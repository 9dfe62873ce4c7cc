// The pieces that several views use.

import { draw, drawRows, h } from "./dom.js";

const PAGE = 100;
const LONGEST_TEXT = 100_000;

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const badge = (text, tone = "plain") => h(`span.badge.${tone}`, text);
export const empty = (title, ...advice) => h("div.empty", h("h3", title), ...advice);

/** Times are by the workspace's clock and in UTC, as the replies have them. */
export function time(iso, from = 0, to = 16) {
  return h("time", { datetime: iso, title: iso }, iso.slice(from, to).replace("T", " "));
}

export function card(title, tools, ...content) {
  const heading = h("div.heading", h("h2", title), tools);
  return h("section.card", { "aria-label": title }, heading, ...content);
}

export function filter(label, oninput) {
  return h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
}

/** A box that scrolls, and so must take the keyboard's focus. */
export const scroller = (label, ...content) =>
  h("div.scroll", { tabindex: 0, role: "group", "aria-label": label }, ...content);

export function code(text) {
  const cut = text.length > LONGEST_TEXT;
  const note =
    cut && h("p.quiet", `It goes on for ${count(text.length - LONGEST_TEXT, "character")}.`);
  return [h("pre", { tabindex: 0 }, text.slice(0, LONGEST_TEXT)), note];
}

/** Indents JSON, and leaves each number as it was sent. Other text stays as it is. */
export function indented(text) {
  const exact = (_, value, origin) =>
    typeof value === "number" && JSON.rawJSON ? JSON.rawJSON(origin.source) : value;
  try {
    return JSON.stringify(JSON.parse(text, exact), null, 2);
  } catch {
    return text;
  }
}

export function copyButton(label, getText) {
  async function onclick() {
    // There is no clipboard on plain HTTP to another host.
    const done = await navigator.clipboard?.writeText(getText()).then(
      () => true,
      () => false,
    );
    button.textContent = done ? "Copied" : "Select the text to copy it";
    setTimeout(() => (button.textContent = label), 1500);
  }
  const button = h("button", { onclick }, label);
  return button;
}

/** A list that the server cuts to length, with a button for more. */
export class Rows {
  limit = PAGE;

  constructor(page, tag, make, { isReversed = false } = {}) {
    Object.assign(this, { make, isReversed, list: h(tag, { tabindex: -1 }), note: h("div") });
    const onclick = () => {
      this.limit += PAGE;
      page.refresh();
    };
    this.more = h("button.more", { onclick, hidden: true });
    this.elements = isReversed
      ? [this.more, this.list, this.note]
      : [this.list, this.more, this.note];
  }

  /** `ifEmpty` is a title and advice. */
  show({ rows, total }, ifEmpty) {
    drawRows(this.list, this.isReversed ? rows.toReversed() : rows, this.make);
    if (rows.length >= total && this.more === document.activeElement) {
      this.list.focus({ preventScroll: true });
    }
    this.more.hidden = rows.length >= total;
    this.more.textContent = `Show more (${(total - rows.length).toLocaleString("en")} left)`;
    draw(this.note, total ? null : ifEmpty, (words) => words && advice(...words));
  }
}

function advice(title, text, command) {
  return empty(title, text && h("p", text), command && h("pre", command));
}

/** A row of a list in which one is chosen. */
export function choice(key, onclick, ...content) {
  return h("li", h("button.choice", { "data-key": key, onclick }, ...content));
}

/** Marks it apart from drawing, since a row that is redrawn loses the keyboard's focus. */
export function markChosen(list, key) {
  for (const button of list.querySelectorAll(".choice")) {
    button.setAttribute("aria-current", button.dataset.key === String(key));
  }
}

/** Gives a <select> these [value, label] pairs. */
export function drawOptions(select, pairs, value) {
  draw(select, pairs, () => pairs.map(([key, label]) => h("option", { value: key }, label)));
  if (select.value !== value) select.value = value;
}
