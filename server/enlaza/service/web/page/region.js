// Parts of a view that are loaded from the server, and say so while they wait or when they fail.

import { button, fill, h } from "../display/dom.js";

/**
 * Give a function that fills the element with what `load(key, signal)` gives. It does nothing if
 * the key is the last one, and it abandons an older load. It gives whether it showed something new.
 */
export function region(element, load, waiting = "Loading…") {
  let [shown, controller] = [null, null];
  return async function show(key) {
    if (JSON.stringify(key) === shown) return false;
    shown = JSON.stringify(key);
    controller?.abort();
    const { signal } = (controller = new AbortController());
    element.ariaBusy = "true";
    element.dataset.waiting = waiting;
    const again = () => {
      shown = null;
      show(key);
    };
    const content = await load(key, signal).catch((error) => failure(error, again));
    if (signal.aborted) return false;
    element.ariaBusy = null;
    fill(element, content);
    return true;
  };
}

export function notice(title, ...advice) {
  return h("div.notice", h("strong", title), h("p.quiet", advice));
}

function failure(error, again) {
  return h(
    "div.notice",
    { role: "alert" },
    h("p.error", error.message),
    button("Try again", again),
  );
}

/**
 * A list with a button for its next page. `fetchPage(token)` gives `[items, nextToken]`.
 * Without any item, it is `empty` instead.
 */
export async function paged(list, fetchPage, empty) {
  const problem = h("p.error", { role: "alert" });
  let token = "";
  async function extend() {
    const [items, next] = await fetchPage(token);
    list.append(...items);
    [token, more.hidden] = [next, !next];
    return items[0];
  }
  async function onclick() {
    more.disabled = true;
    fill(problem);
    const first = await extend().catch((error) => void fill(problem, error.message));
    more.disabled = false;
    (first?.querySelector("a, input, button") ?? more).focus();
  }
  const more = button("Show more", onclick, { class: "more" });
  return (await extend()) ? [list, problem, more] : empty;
}
