// An entity's mentions in their sentences, the newest documents first. Some can be split off.

import { button, fill, h } from "../../display/dom.js";
import { LANGUAGES, count } from "../../display/words.js";
import { call } from "../api.js";
import { shortName } from "../messages.js";
import { paged } from "../region.js";
import { link } from "../route.js";
import { split } from "./correcting.js";
import { dateInWords } from "./days.js";
import { panel } from "./rows.js";

const SENTENCES_AT_ONCE = 3;

export function documentTitle({ id, metadata }) {
  const names = /^(title|headline|t[ií]tulo|titular|标题|標題)$/i;
  return Object.entries(metadata).find(([name]) => names.test(name))?.[1] || id;
}

export async function mentionsPanel(request, signal) {
  let cluster = null;
  const ticked = () => [...list.querySelectorAll(":checked")].map((box) => box.value);
  const splitter = button("Split off…", () => split(request.collection, cluster, ticked()), {
    disabled: true,
  });
  const advice = h("span.quiet.small");
  function onchange() {
    splitter.disabled = !ticked().length;
    fill(
      advice,
      ticked().length
        ? `${count(ticked().length, "document")} ticked`
        : "Tick any about another entity",
    );
  }
  const list = h("ul.quotes", { onchange });
  async function page(pageToken) {
    const reply = await call(
      "get-cluster",
      { ...request, pageToken, pageSize: 20, newestFirst: true },
      signal,
    );
    cluster = reply.cluster;
    const members = Map.groupBy(cluster.members, (member) => member.documentId);
    return [
      reply.documents.map((one) => quoted(one, members.get(one.id), shortName(cluster.type))),
      reply.nextPageToken,
    ];
  }
  const content = await paged(list, page, h("p.quiet", "None in this period."));
  onchange();
  const lacksText = cluster.members.some((member) => !member.sentence);
  const note =
    lacksText &&
    h(
      "p.quiet.small",
      "This collection keeps no text. One made with ",
      h("code", "--keep-text"),
      " shows each sentence.",
    );
  return panel("Mentions", h("span.splitting", advice, splitter), note, content);
}

function quoted(document, members, type) {
  const sentences = [...Map.groupBy(members, sentenceKey).values()].map((own) =>
    sentence(own, type, document.languageCode),
  );
  const rest = sentences.slice(SENTENCES_AT_ONCE);
  return h(
    "li",
    h("input", {
      type: "checkbox",
      value: document.id,
      "aria-label": `Split off ${documentTitle(document)}`,
    }),
    h(
      "div",
      h(
        "p.source.small",
        link("a", { document: document.id }, documentTitle(document)),
        h(
          "span.quiet",
          [dateInWords(document.date), LANGUAGES[document.languageCode]]
            .filter(Boolean)
            .join(" · "),
        ),
        members.some((member) => member.corrected) && h("span.badge", "corrected"),
      ),
      sentences.slice(0, SENTENCES_AT_ONCE),
      rest.length > 0 && h("details", h("summary.quiet.small", `${rest.length} more`), rest),
    ),
  );
}

function sentenceKey({ sentence, mention }) {
  return `${sentence?.before ?? ""}${mention.text}${sentence?.after ?? ""}`;
}

/** One sentence, with each of the entity's mentions in it marked. */
function sentence(members, type, lang) {
  const [text, pieces] = [sentenceKey(members[0]), []];
  let at = 0;
  for (const { sentence: around, mention } of members) {
    const start = around?.before.length ?? 0;
    if (start < at) continue;
    pieces.push(
      text.slice(at, start),
      h("mark", { class: `${type} ${shortName(mention.kind)}` }, mention.text),
    );
    at = start + mention.text.length;
  }
  return h("p", { lang }, pieces, text.slice(at));
}
