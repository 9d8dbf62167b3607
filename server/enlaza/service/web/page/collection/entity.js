// One entity: its names, its mentions over time and in their sentences, and who occurs with it.

import { button, facts, h } from "../../display/dom.js";
import { kbLink, typeBadge } from "../../display/inspector.js";
import { LANGUAGES, count } from "../../display/words.js";
import { call } from "../api.js";
import { shortName } from "../messages.js";
import { region } from "../region.js";
import { link, state } from "../route.js";
import { changeLink, merge } from "./correcting.js";
import { periodInWords } from "./days.js";
import { mentionsPanel } from "./mentions.js";
import { entityRow, panel } from "./rows.js";
import { timeline } from "./timeline.js";

const LINKS_READ = 20;

export function entityPane(collection, { entity: clusterId }) {
  const [head, body] = [h("div.stack"), h("div.occurrences")];
  const about = { collection, clusterId };
  let chart = null;

  const showHead = region(head, async (_, signal) => {
    const [{ cluster }, { days }] = await Promise.all([
      call("get-cluster", { ...about, pageSize: LINKS_READ }, signal),
      call("get-timeline", about, signal),
    ]);
    chart = timeline(days);
    return [profile(collection, cluster), chart.element];
  });
  const showBody = region(body, ({ since, until }, signal) =>
    Promise.all([
      mentionsPanel({ ...about, since, until }, signal),
      relatedPanel({ ...about, since, until }, signal),
    ]),
  );

  async function update({ since, until, revision }) {
    showBody({ since, until, revision });
    const isNew = await showHead(revision);
    chart?.show(state());
    if (isNew && !document.activeElement.matches("input, select"))
      head.querySelector("h2")?.focus({ preventScroll: true });
  }

  return {
    element: h("div.stack", link("a.back", { entity: null }, "‹ All entities"), head, body),
    update,
  };
}

function profile(collection, cluster) {
  const url = cluster.members
    .map(({ mention }) => mention.link)
    .find((one) => one && one.kbId === cluster.kbId)?.url;
  const size = `${count(cluster.mentionCount, "mention")} in ${count(cluster.documentCount, "document")}`;
  const names = Object.entries(LANGUAGES).map(([lang, language]) => [
    language,
    cluster.names[lang] ? h("bdi", { lang }, cluster.names[lang]) : h("span.quiet", "none yet"),
  ]);
  if (cluster.otherNames.length) names.push(["Also written", cluster.otherNames.join(" · ")]);
  return h(
    "section.card.profile",
    h(
      "header",
      h("div", typeBadge(shortName(cluster.type)), h("h2", { tabindex: -1 }, cluster.label)),
      button("Change link…", () => changeLink(collection, cluster)),
      button("Merge…", () => merge(collection, cluster)),
    ),
    h(
      "p.quiet.summary",
      cluster.kbId
        ? h("span", "Linked to ", kbLink(cluster.kbId, url))
        : h("span", "Not linked: ", cluster.id),
      h("span", size),
      cluster.firstDate && h("span", periodInWords(cluster.firstDate, cluster.lastDate)),
    ),
    h(
      "div.names",
      names.map((pair) => facts([pair])),
    ),
  );
}

async function relatedPanel(request, signal) {
  const { related, documentCount } = await call("list-related-clusters", request, signal);
  const rows = related.map(({ cluster, sharedDocumentCount }) =>
    entityRow(cluster, Number(sharedDocumentCount)),
  );
  const list = rows.length
    ? h("ul.rows", rows)
    : h("p.quiet", "No other entity shares a document with it.");
  return panel("Occurs with", `in ${count(documentCount, "document")}`, list);
}
