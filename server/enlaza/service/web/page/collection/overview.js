// What a collection is about at a glance: who is mentioned most, and who is new.

import { h } from "../../display/dom.js";
import { call } from "../api.js";
import { region } from "../region.js";
import { figureFor, listing } from "./finder.js";
import { entityRow, panel } from "./rows.js";

const LISTS = [
  ["Most mentioned people", "mentions", { type: "PER" }],
  ["Most mentioned organisations", "mentions", { type: "ORG" }],
  ["New in the collection", "first seen", { sort: "newest" }],
  ["Not in the knowledge base", "mentions", { unlinked: true }],
];

export function overviewPane(collection) {
  const element = h("div.overview");
  const show = region(element, ({ since, until }, signal) =>
    Promise.all(
      LISTS.map(async ([title, unit, choices]) => {
        const request = { ...listing(collection, { ...choices, since, until }), pageSize: 6 };
        const { clusters } = await call("list-clusters", request, signal);
        const rows = clusters.map((one) => entityRow(one, figureFor(request.order, one)));
        return panel(
          title,
          unit,
          rows.length
            ? h("ul.rows", rows)
            : h("p.quiet", since || until ? "None in this period." : "None."),
        );
      }),
    ),
  );
  return { element, update: ({ since, until, revision }) => show({ since, until, revision }) };
}
