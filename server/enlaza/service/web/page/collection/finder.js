// Searching, filtering and ranking a collection's entities.

import { button, h } from "../../display/dom.js";
import { TYPES } from "../../display/words.js";
import { call } from "../api.js";
import { choice, field, searchBox } from "../fields.js";
import { notice, paged, region } from "../region.js";
import { go, state } from "../route.js";
import { dateInWords } from "./days.js";
import { entityRow } from "./rows.js";

const ORDERS = { "": "Most mentions", documents: "Most documents", newest: "Newest" };
const NO_FILTERS = { q: null, type: null, since: null, until: null, unlinked: null };

/** The `ListClusters` request for what the user has chosen. */
export function listing(collection, { q, sort = "mentions", type, since, until, unlinked }) {
  const order = `CLUSTER_ORDER_${sort.toUpperCase()}`;
  return {
    collection,
    name: q,
    order,
    type: type && `ENTITY_TYPE_${type}`,
    since,
    until,
    nilOnly: Boolean(unlinked),
  };
}

/** The figure that an order ranks by. */
export function figureFor(order, cluster) {
  if (order.endsWith("NEWEST")) return dateInWords(cluster.firstDate);
  return Number(order.endsWith("DOCUMENTS") ? cluster.documentCount : cluster.mentionCount);
}

export function finder(collection) {
  const search = searchBox("Search names in any language", (q) =>
    go({ q }, { replace: Boolean(state().q) }),
  );
  const controls = {
    sort: choice("sort", ORDERS),
    type: choice("type", { "": "All types", ...TYPES }),
    since: h("input", { type: "date", name: "since", max: "9999-12-31" }),
    until: h("input", { type: "date", name: "until", max: "9999-12-31" }),
  };
  const unlinked = h("input", { type: "checkbox", name: "unlinked" });
  const clear = button("Clear filters", () => go(NO_FILTERS), { class: "plain" });
  const onchange = ({ target }) =>
    go({ [target.name]: target === unlinked ? target.checked : target.value }, { replace: true });
  const filters = h(
    "div.filters",
    { onchange },
    field("Order", controls.sort),
    field("Type", controls.type),
    field("From", controls.since),
    field("Until", controls.until),
    h("label.small", unlinked, " Not linked only"),
    clear,
  );
  const results = h("div.results");
  const show = region(results, ({ request }, signal) => {
    const page = async (pageToken) => {
      const reply = await call("list-clusters", { ...request, pageToken, pageSize: 50 }, signal);
      return [
        reply.clusters.map((one) => entityRow(one, figureFor(request.order, one))),
        reply.nextPageToken,
      ];
    };
    const advice = clear.hidden
      ? "This collection's documents name none."
      : "Search takes whole words. Try fewer of them, or clear the filters.";
    return paged(h("ul.rows", { "aria-label": "Entities" }), page, notice("No entities", advice));
  });

  async function update(now) {
    if (search.value.trim() !== (now.q ?? "")) search.value = now.q ?? "";
    for (const [name, control] of Object.entries(controls)) {
      if (control.value !== (now[name] ?? "")) control.value = now[name] ?? "";
    }
    unlinked.checked = Boolean(now.unlinked);
    clear.hidden = !Object.keys(NO_FILTERS).some((name) => now[name]);
    await show({ request: listing(collection, now), revision: now.revision });
    const { entity } = state();
    for (const row of results.querySelectorAll(".row"))
      row.ariaCurrent = row.dataset.entity === entity ? "true" : null;
  }

  return {
    element: h("section.card.finder", { "aria-label": "Find entities" }, search, filters, results),
    update,
  };
}
