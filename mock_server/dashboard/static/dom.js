// Builds elements. Text only ever becomes a text node, so nothing that a user stored can be markup.

/** h("button.primary", {onclick}, "Save"). A child that is null or false is left out. */
export function h(tag, ...rest) {
  return fill(tag, (name) => document.createElement(name), rest);
}

export function svg(tag, ...rest) {
  return fill(tag, (name) => document.createElementNS("http://www.w3.org/2000/svg", name), rest);
}

function fill(tag, create, rest) {
  const [name, ...classes] = tag.split(".");
  const element = create(name);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(key, value);
  }
  element.append(...present(rest));
  return element;
}

const present = (children) => [children].flat(Infinity).filter((child) => child || child === 0);

const drawnFrom = new WeakMap();

/** Redraws `parent` only if `data` has changed, so that focus, selection and scrolling last. */
export function draw(parent, data, make) {
  const signature = JSON.stringify(data);
  if (drawnFrom.get(parent) === signature) return;
  drawnFrom.set(parent, signature);
  parent.replaceChildren(...present(make(data)));
}

/** The same for each row of a list. */
export function drawRows(parent, rows, make) {
  const old = new Map([...parent.children].map((child) => [drawnFrom.get(child), child]));
  const children = rows.map((row) => {
    const signature = JSON.stringify(row);
    const child = old.get(signature) ?? make(row);
    old.delete(signature);
    drawnFrom.set(child, signature);
    return child;
  });
  for (const stale of old.values()) stale.remove();
  children.forEach((child, index) => {
    const there = parent.children[index] ?? null;
    if (there !== child) parent.insertBefore(child, there);
  });
}
