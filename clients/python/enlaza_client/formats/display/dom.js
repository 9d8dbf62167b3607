// Building elements. A string always becomes a text node, so users' text is never parsed as HTML.

const isPresent = (value) => value !== null && value !== undefined && value !== false;

/** `h("a.quiet", {href, onclick}, "text", child)`. Absent values and `false` are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (!isPresent(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style")
      Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.classList.add(...classes.filter(Boolean));
  return fill(element, children);
}

/** Replace an element's children. They may be in nested arrays. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (isPresent(child)) element.append(child);
  return element;
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** A bar that is filled to a share from 0 to 1. */
export function meter(share) {
  return h("span.meter", { style: { "--share": share }, "aria-hidden": "true" });
}

/** A list of terms and their values. */
export function facts(pairs) {
  return h(
    "dl.facts",
    pairs.map(([term, value]) => [h("dt", term), h("dd", value)]),
  );
}

/** Make many items one stop for Tab, within which the arrows, Home and End move. */
export function arrowKeys(container, items, onMove = () => {}) {
  const places = new Map(items.map((item, at) => [item, at]));
  let stop = items[0];
  for (const item of items) item.tabIndex = item === stop ? 0 : -1;
  container.addEventListener("focusin", ({ target }) => {
    if (!places.has(target)) return;
    stop.tabIndex = -1;
    stop = target;
    stop.tabIndex = 0;
  });
  container.addEventListener("keydown", (event) => {
    const at = places.get(event.target);
    const goals = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1 };
    const next = items[{ ...goals, Home: 0, End: items.length - 1 }[event.key]];
    if (at === undefined || !next || event.altKey || event.metaKey) return;
    event.preventDefault();
    next.focus();
    onMove(next);
  });
}
