// Shows the view that the URL names. A view is `{element, update(state)}`.

import { fill } from "../display/dom.js";
import { count } from "../display/words.js";
import { call } from "./api.js";
import { collectionsView } from "./collection/collections.js";
import { collectionView } from "./collection/view.js";
import { onRoute, state } from "./route.js";
import { textView } from "./text/view.js";

const text = textView(); // Kept, so that a look at a collection loses no draft.
let shown = {};

function show() {
  const now = state();
  const isText = !now.collection && now.view !== "collections";
  const key = isText ? "text" : `collections/${now.collection ?? ""}`;
  if (key !== shown.key) {
    const view = isText
      ? text
      : now.collection
        ? collectionView(now.collection)
        : collectionsView();
    fill(document.querySelector("main"), view.element);
    shown = { key, view };
    scrollTo(0, 0);
  }
  document.title = `${isText ? "Text" : (now.collection ?? "Collections")} · Enlaza`;
  const [toText, toCollections] = ["to-text", "to-collections"].map((id) =>
    document.getElementById(id),
  );
  toText.ariaCurrent = isText ? "page" : null;
  toCollections.ariaCurrent = isText ? null : "page";
  if (isText) toText.hash = location.hash;
  shown.view.update(now);
}

function describeServer({ kb, serverVersion }) {
  const about = `${count(kb.entityCount, "entity", "entities")} in the KB · version ${serverVersion}`;
  fill(document.getElementById("about"), about);
}

onRoute(show);
show();
call("get-info").then(describeServer, () => {}); // A view reports a failure where it matters.
