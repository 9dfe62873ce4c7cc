// A thread's messages. It follows the end, unless the reader has scrolled away from it.

import { h } from "../../dom.js";
import { badge, Rows, scroller, time } from "../../parts.js";

export function conversation(page) {
  let shown = {};
  const rows = new Rows(page, "ol.messages", message, { isReversed: true });
  const element = scroller("Messages", rows.elements);

  async function update(query) {
    const read = () => page.read("zep/messages", { ...query, limit: rows.limit });
    let found = await read();
    const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < 40;
    const follows = isAtEnd || shown.thread !== query.thread;
    if (!follows && found.total > shown.total) {
      // New messages must not push out those that are being read.
      rows.limit += found.total - shown.total;
      found = await read();
    }
    const anchor = rows.list.firstElementChild;
    const top = anchor?.offsetTop;
    rows.show(found, [query.thread ? "No messages yet" : "No data was added"]);
    if (follows) element.scrollTop = element.scrollHeight;
    else if (anchor?.isConnected) element.scrollTop += anchor.offsetTop - top;
    shown = { thread: query.thread, total: found.total };
  }

  element.style.overflowAnchor = "none";
  return { element, update };
}

function message({ role, name, source, content, processed, happened_at }) {
  const speaker = [name, role ?? source].filter(Boolean).join(" · ");
  const heading = h(
    "div.quiet",
    h("b", speaker),
    time(happened_at),
    !processed && badge("waiting", "warn"),
  );
  return h(role === "user" ? "li.own" : "li", heading, h("p.text", { dir: "auto" }, content));
}
