// One collection: its entities on one side, and an entity, the overview or the corrections beside them.

import { fill, h } from "../../display/dom.js";
import { link } from "../route.js";
import { correctionsPane } from "./corrections.js";
import { documentPane } from "./document.js";
import { entityPane } from "./entity.js";
import { finder } from "./finder.js";
import { overviewPane } from "./overview.js";

const CLOSED = { entity: null, document: null, mention: null, view: null };

export function collectionView(collection) {
  const list = finder(collection);
  const overview = link("a", CLOSED, "Entities");
  const corrections = link("a", { ...CLOSED, view: "corrections" }, "Corrections");
  const tabs = h("nav.tabs", { "aria-label": "This collection" }, overview, corrections);
  const detail = h("div.detail");
  const layout = h("div.collection", list.element, detail);
  let shown = {};

  function update(now) {
    const [kind, make] = paneFor(now);
    const key = JSON.stringify([kind, now.entity, now.document]);
    if (key !== shown.key) {
      shown = { key, pane: make(collection, now) };
      fill(detail, shown.pane.element);
      if (layout.dataset.pane) scrollTo(0, 0);
      layout.dataset.pane = kind;
    }
    overview.ariaCurrent = kind === "corrections" ? null : "true";
    corrections.ariaCurrent = kind === "corrections" ? "true" : null;
    list.update(now);
    shown.pane.update(now);
  }

  return {
    element: h("div.stack", h("header.heading", h("h1", collection), tabs), layout),
    update,
  };
}

function paneFor(now) {
  if (now.document) return ["document", documentPane];
  if (now.entity) return ["entity", entityPane];
  return now.view === "corrections" ? ["corrections", correctionsPane] : ["overview", overviewPane];
}
