// Draws a graph as trees that grow to the right. Each leaf has a row, so no labels collide.

import { h, svg } from "./dom.js";
import { count, empty, scroller } from "./parts.js";

const [ROW, NODE_HEIGHT, MARGIN] = [40, 28, 16];
const [CHARACTER, BEND] = [7.3, 44];

export function picture({ nodes, edges, total }) {
  if (!edges.length) return empty("Nothing to draw", h("p", "No fact joins two things."));
  const places = new Map(
    nodes.map((node) => [node.uuid, { ...node, label: cut(node.name, 20), links: new Map() }]),
  );
  for (const edge of edges) {
    const [source, target] = [places.get(edge.source_node_uuid), places.get(edge.target_node_uuid)];
    const link = source.links.get(target) ?? [];
    link.push(edge);
    source.links.set(target, link);
    target.links.set(source, link);
  }
  const all = [...places.values()];
  arrange(all);
  const width = Math.max(...all.map((place) => place.x + place.width)) + MARGIN + BEND;
  const height = Math.max(...all.map((place) => place.y)) + ROW / 2 + MARGIN;
  const label = `The graph. ${edges.map((edge) => edge.content).join("; ")}`;
  const links = all.flatMap((place, index) =>
    [...place.links]
      .filter(([other]) => all.indexOf(other) > index)
      .map(([other, link]) => line(place, other, link)),
  );
  const drawing = svg(
    "svg.picture",
    { viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": label },
    links,
    all.map(box),
  );
  drawing.style.minWidth = `${width * 0.72}px`;
  const note =
    total > edges.length &&
    h(
      "p.quiet.note",
      `The latest ${edges.length} of ${count(total, "edge")}. Filter the facts to see others.`,
    );
  return [scroller("Graph", drawing), note];
}

/** Sets each place's parent, x, y and width. The user is the first root. */
function arrange(all) {
  let rows = 0;
  const roots = all.toSorted((a, b) => b.is_user - a.is_user || b.links.size - a.links.size);
  for (const root of roots) {
    if (root.children) continue;
    root.children = [];
    const tree = [root];
    for (const place of tree) {
      for (const other of place.links.keys()) {
        if (other.children) continue;
        Object.assign(other, { parent: place, children: [] });
        place.children.push(other);
        tree.push(other);
      }
    }
    put(root, MARGIN);
  }

  function put(place, x) {
    Object.assign(place, { x, width: widthOf(place.label) + 24 });
    const gap =
      BEND +
      20 +
      Math.max(0, ...place.children.map((child) => widthOf(names(place.links.get(child))) * 0.92));
    for (const child of place.children) put(child, x + place.width + gap);
    const ends = [place.children[0], place.children.at(-1)];
    place.y = ends[0] ? (ends[0].y + ends[1].y) / 2 : MARGIN + ROW * (rows++ + 0.5);
  }
}

function line(one, other, link) {
  const [from, to] = one.parent === other ? [other, one] : [one, other];
  const kind = link.every((edge) => edge.invalid_at) ? "g.link.ended" : "g.link";
  const title = svg("title", link.map((edge) => edge.content).join("\n"));
  const start = from.x + from.width;
  if (to.parent !== from) {
    const [end, bulge] = [to.x + to.width, Math.max(start, to.x + to.width) + BEND];
    const d = `M${start},${from.y} C${bulge},${from.y} ${bulge},${to.y} ${end},${to.y}`;
    return svg(kind, title, svg("path", { d }));
  }
  const middle = start + BEND / 2;
  const d = `M${start},${from.y} C${middle},${from.y} ${middle},${to.y} ${start + BEND},${to.y} H${to.x}`;
  // An arrow points at the fact's target, which may be the parent.
  const head =
    link.at(-1).target_node_uuid === to.uuid
      ? `M${to.x - 7},${to.y - 4} l6,4 -6,4`
      : `M${start + BEND + 6},${to.y - 4} l-6,4 6,4`;
  const text = svg("text", { x: to.x - 12, y: to.y - 6 }, names(link));
  return svg(kind, title, svg("path", { d }), svg("path.head", { d: head }), text);
}

function box({ x, y, width, name, label, labels, is_user }) {
  return svg(
    is_user ? "g.node.user" : "g.node",
    svg("title", `${name} (${labels.join(", ")})`),
    svg("rect", { x, y: y - NODE_HEIGHT / 2, width, height: NODE_HEIGHT, rx: NODE_HEIGHT / 2 }),
    svg("text", { x: x + width / 2, y: y + 4.5 }, label),
  );
}

const names = (link) => cut([...new Set(link.map((edge) => edge.name))].join(", "), 22);
const cut = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;
/** Near enough. From the CJK blocks on, a character is about twice as wide. */
const widthOf = (text) =>
  [...text].reduce((sum, c) => sum + (c >= "\u2e80" ? 2 : 1), 0) * CHARACTER;
