// The corrections in force, the latest first.

import { button, h } from "../../display/dom.js";
import { count } from "../../display/words.js";
import { call } from "../api.js";
import { notice, paged, region } from "../region.js";
import { link } from "../route.js";
import { undo } from "./correcting.js";
import { panel, toEntity } from "./rows.js";

const AT_ONCE = 20;

export function correctionsPane(collection) {
  const element = h("div");
  const show = region(element, async (_, signal) => {
    const all = (await everyCorrection(collection, signal)).reverse();
    async function page(token) {
      const end = Number(token) + AT_ONCE;
      const rows = all
        .slice(Number(token), end)
        .map((correction) => row(collection, correction, signal));
      return [await Promise.all(rows), end < all.length ? end : ""];
    }
    const empty = notice(
      "No corrections",
      "Open an entity to change its link, merge it with another, or split documents off it.",
    );
    return panel(
      "Corrections",
      "Each outranks the models until it is undone",
      await paged(h("ul.log"), page, empty),
    );
  });
  return { element, update: ({ revision }) => show(revision) };
}

async function everyCorrection(collection, signal) {
  const all = [];
  let pageToken = "";
  do {
    const reply = await call("list-corrections", { collection, pageToken, pageSize: 1000 }, signal);
    all.push(...reply.corrections);
    pageToken = reply.nextPageToken;
  } while (pageToken);
  return all;
}

async function row(collection, correction, signal) {
  const { id, time, resultId } = correction;
  // A later change may have left nothing under this id.
  const reply = await call(
    "get-cluster",
    { collection, clusterId: resultId, pageSize: 1 },
    signal,
  ).catch(() => null);
  const when = new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return h(
    "li",
    h("span.figure", id),
    h(
      "div",
      h("p", reply ? link("a", toEntity(reply.cluster.id), reply.cluster.label) : resultId),
      h("p.quiet.small", `${described(correction)} · ${when}`),
    ),
    button("Undo", () => undo(collection, correction), { "aria-label": `Undo correction ${id}` }),
  );
}

function described({ clusterId, link: linked, merge, split }) {
  if (merge) return `Merged ${[clusterId, ...merge.clusterIds].join(", ")}`;
  if (split) return `Split ${count(split.documentIds.length, "document")} off ${clusterId}`;
  return linked.kbId.toUpperCase() === "NIL"
    ? `Removed the link to ${clusterId}`
    : `Linked ${clusterId} to ${linked.kbId}`;
}
