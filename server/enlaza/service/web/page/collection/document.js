// One of a collection's documents, with its entities.

import { facts, h } from "../../display/dom.js";
import { reader } from "../../display/reader.js";
import { LANGUAGES } from "../../display/words.js";
import { call } from "../api.js";
import { readMention } from "../messages.js";
import { passage, toUtf16 } from "../passage.js";
import { region } from "../region.js";
import { go, link, state } from "../route.js";
import { dateInWords } from "./days.js";
import { documentTitle } from "./mentions.js";
import { entityRow, panel, toEntity } from "./rows.js";

export function documentPane(collection, { document: documentId }) {
  const content = h("div.stack");
  let reading = null;
  const show = region(content, async (_, signal) => {
    const { document, clusters } = await call("get-document", { collection, documentId }, signal);
    const about = {
      Date: document.date && dateInWords(document.date),
      Language: LANGUAGES[document.languageCode],
      Id: document.id,
      Source: document.source,
    };
    const card = h(
      "section.card.stack",
      h("h2", { tabindex: -1 }, documentTitle(document)),
      h(
        "div.small",
        facts(
          [...Object.entries(about), ...Object.entries(document.metadata)].filter(
            ([, value]) => value,
          ),
        ),
      ),
    );
    if (!document.text) {
      const rows = clusters.map((cluster) => entityRow(cluster, cluster.members.length));
      return [card, panel("Entities", "This collection keeps no text", h("ul.rows", rows))];
    }
    const mentions = mentionsOf(document, clusters);
    card.append(passage(document.text, mentions, document.languageCode));
    reading = reader(card, mentions, {
      onSelect: (mention) => go({ mention }, { replace: true }),
      more: (mention) => link("a", toEntity(mention.cluster_id), "Open this entity ›"),
    });
    return reading.element;
  });

  async function update({ revision }) {
    if (await show(revision)) content.querySelector("h2")?.focus({ preventScroll: true });
    reading?.show(Number(state().mention));
  }

  return {
    element: h("div.stack", link("a.back", { document: null, mention: null }, "‹ Back"), content),
    update,
  };
}

/** Each mention shows its cluster's link, which a vote or a correction may have changed. */
function mentionsOf({ text, offsetUnit, languageCode }, clusters) {
  const offset = toUtf16(text, offsetUnit);
  const mentions = clusters.flatMap((cluster) =>
    cluster.members.map(({ mention, corrected }) => ({
      ...readMention(
        { ...mention, link: mention.link?.kbId === cluster.kbId ? mention.link : null },
        languageCode,
      ),
      start: offset(mention.start),
      end: offset(mention.end),
      kb_id: cluster.kbId,
      label: cluster.kbId && cluster.label,
      cluster_id: cluster.id,
      corrected,
    })),
  );
  return mentions.sort((a, b) => a.start - b.start);
}
