// Labelled controls.

import { h } from "../display/dom.js";

const TYPING_PAUSE_MS = 250;

export function field(label, control) {
  return h("label.field", h("span", label), control);
}

/** `options` has the words for each value. */
export function choice(name, options) {
  return h(
    "select",
    { name },
    Object.entries(options).map(([value, words]) => h("option", { value }, words)),
  );
}

/** A radio button or a checkbox, as a row of a list. */
export function option(attributes, ...content) {
  return h("li", h("label.row", h("input", attributes), content));
}

/** A search box that reports its text when typing pauses, and on Enter. */
export function searchBox(label, onSearch) {
  let timer;
  const report = (event) => {
    if (event.isComposing || (event.type === "keydown" && event.key !== "Enter")) return;
    event.preventDefault();
    clearTimeout(timer);
    timer = setTimeout(
      () => input.isConnected && onSearch(input.value.trim()),
      event.key ? 0 : TYPING_PAUSE_MS,
    );
  };
  const listeners = { oninput: report, oncompositionend: report, onkeydown: report };
  const input = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    ...listeners,
  });
  return input;
}
