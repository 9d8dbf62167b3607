// The server's collections.

import { h } from "../../display/dom.js";
import { count } from "../../display/words.js";
import { call } from "../api.js";
import { notice, region } from "../region.js";
import { fragment } from "../route.js";

export function collectionsView() {
  const list = h("div");
  const show = region(list, async (_, signal) => {
    const { collections } = await call("list-collections", {}, signal);
    return collections.length ? h("ul.collections", collections.map(tile)) : none();
  });
  return {
    element: h("div.stack", h("h1", "Collections"), list),
    update: ({ revision }) => show(revision),
  };
}

function tile({ name, documentCount, keepsText, error }) {
  const size = `${count(documentCount, "document")}, ${keepsText ? "with" : "without"} their text`;
  return h(
    "li",
    h(
      "a.card",
      { href: fragment({ collection: name }) },
      h("strong", name),
      error ? h("span.error", error) : h("span.quiet", size),
    ),
  );
}

function none() {
  return notice(
    "No collections yet",
    "A collection follows entities across many documents. Add a text from the Text view, or a folder with ",
    h("code", "enlaza annotate FOLDER --collection NAME --keep-text --server ADDRESS"),
  );
}
