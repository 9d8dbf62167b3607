// Entities as rows of a list.

import { h } from "../../display/dom.js";
import { entityCells } from "../../display/reader.js";
import { shortName } from "../messages.js";
import { link } from "../route.js";

/** The values of the state that show an entity. */
export function toEntity(id) {
  return { entity: id, document: null, mention: null, view: null };
}

export function clusterCells(cluster, figure = Number(cluster.mentionCount)) {
  const others = new Set(Object.values(cluster.names));
  others.delete(cluster.label);
  return entityCells(
    shortName(cluster.type),
    cluster.label,
    [cluster.kbId ?? "not linked", ...others].join(" · "),
    figure,
  );
}

export function entityRow(cluster, figure) {
  const row = link("a.row", toEntity(cluster.id), clusterCells(cluster, figure));
  row.dataset.entity = cluster.id;
  return h("li", row);
}

/** A card with a title, and what its figures count. */
export function panel(title, aside, ...content) {
  return h(
    "section.card.panel",
    h("header", h("h2", title), typeof aside === "string" ? h("span.quiet.small", aside) : aside),
    content,
  );
}
