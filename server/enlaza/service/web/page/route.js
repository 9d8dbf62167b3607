// The page's state is in the URL's fragment, which a browser never sends to a server.

import { h } from "../display/dom.js";

const listeners = [];
let revision = 0;

/** The fragment's values, and a `revision` that changes whenever stored data has. */
export function state() {
  return { ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))), revision };
}

/** The fragment for these values. Empty ones are left out. */
export function fragment({ revision: _, ...values }) {
  const present = Object.entries(values).filter(([, value]) => value || value === 0);
  return `#${new URLSearchParams(present)}`;
}

/** Change some values. With `replace`, the Back button skips the present state. */
export function go(changes, { replace = false } = {}) {
  const goal = fragment({ ...state(), ...changes });
  history[replace || goal === location.hash ? "replaceState" : "pushState"](null, "", goal);
  notify();
}

/** As `go`, after a change to a collection: all that is shown of it is asked for again. */
export function refresh(changes = {}) {
  revision += 1;
  go(changes, { replace: true });
}

export function onRoute(listener) {
  listeners.push(listener);
}

/** A link that changes some values, and keeps the others as they are when it is followed. */
export function link(selector, changes, ...children) {
  const aim = () => (element.href = fragment({ ...state(), ...changes }));
  const element = h(selector, { onpointerdown: aim, onfocus: aim, onclick: aim }, children);
  aim();
  return element;
}

function notify() {
  for (const listener of listeners) listener();
}

addEventListener("popstate", notify);
