// Linking, merging and splitting by hand, and undoing that.

import { button, h } from "../../display/dom.js";
import { entityCells } from "../../display/reader.js";
import { count } from "../../display/words.js";
import { call } from "../api.js";
import { ask, toast } from "../dialog.js";
import { field, option, searchBox } from "../fields.js";
import { region } from "../region.js";
import { refresh, state } from "../route.js";
import { clusterCells, toEntity } from "./rows.js";

export function changeLink(collection, cluster) {
  const choices = h("div.choices");
  const show = region(choices, async (name, signal) => {
    const others = (await candidates(name, signal)).filter(({ kbId }) => kbId !== cluster.kbId);
    const rows = others.map(({ kbId, label }) =>
      option(
        { type: "radio", name: "kb", value: kbId },
        entityCells(null, label, kbId, "").slice(1),
      ),
    );
    const nil =
      cluster.kbId &&
      option({ type: "radio", name: "kb", value: "NIL" }, "None: the KB does not have it");
    return [
      !rows.length && h("p.quiet.small", "The KB has no other entity of this name."),
      h("ul.rows", rows, nil),
    ];
  });
  const typed = h("input", {
    autocapitalize: "off",
    oninput: () => choices.querySelectorAll(":checked").forEach((one) => (one.checked = false)),
  });
  choices.addEventListener("change", () => (typed.value = ""));
  show(cluster.label);
  return ask({
    title: `Which entity is ${cluster.label}?`,
    content: [
      searchBox("Look up another name in the KB", (name) => show(name || cluster.label)),
      choices,
      field("Or give its KB id", typed),
    ],
    action: "Link",
    async submit() {
      const kbId = choices.querySelector(":checked")?.value ?? typed.value.trim();
      if (!kbId) throw new Error("Choose an entity, or give its id.");
      await correct(collection, cluster, { link: { kbId } }, (now) =>
        now.kbId ? `Linked to ${now.label} (${now.kbId}).` : "The link is removed.",
      );
    },
  });
}

export function merge(collection, cluster) {
  const chosen = new Map(); // They stay chosen, and listed, through further searches.
  const choices = h("div.choices");
  const row = (other) => {
    const onchange = ({ target }) =>
      target.checked ? chosen.set(other.id, other) : chosen.delete(other.id);
    return option(
      { type: "checkbox", checked: chosen.has(other.id), onchange },
      clusterCells(other),
    );
  };
  const show = region(choices, async (name, signal) => {
    // Before any search: those of its type that share a word with it, and then the largest.
    const searches = name
      ? [{ name }]
      : [...cluster.label.split(" ").slice(-3).reverse(), ""].map((word) => ({
          name: word,
          type: cluster.type,
        }));
    const request = { collection, order: "CLUSTER_ORDER_MENTIONS", pageSize: name ? 50 : 10 };
    const replies = await Promise.all(
      searches.map((search) => call("list-clusters", { ...request, ...search }, signal)),
    );
    const found = distinct(
      replies.flatMap((reply) => reply.clusters),
      "id",
    ).filter(({ id }) => id !== cluster.id && !chosen.has(id));
    return [
      h("ul.rows", [...chosen.values(), ...found].map(row)),
      !found.length && h("p.quiet.small", "No other entity matches."),
    ];
  });
  show("");
  const kept = cluster.kbId
    ? `The merged entity stays linked to ${cluster.kbId}.`
    : "The merged entity takes the link of the first one ticked that has any.";
  return ask({
    title: `Which are the same as ${cluster.label}?`,
    content: [searchBox("Search this collection", show), choices, h("p.quiet.small", kept)],
    action: "Merge",
    async submit() {
      if (!chosen.size) throw new Error("Tick at least one entity.");
      await correct(
        collection,
        cluster,
        { merge: { clusterIds: [...chosen.keys()] } },
        (now) => `Merged ${chosen.size + 1} entities as ${now.label}.`,
      );
    },
  });
}

export function split(collection, cluster, documentIds) {
  const documents = count(documentIds.length, "document");
  return ask({
    title: `Split off ${documents}?`,
    content: h(
      "p",
      `Their mentions of ${cluster.label} become a new entity, which you can then link or merge.`,
    ),
    action: "Split off",
    submit: () =>
      correct(
        collection,
        cluster,
        { split: { documentIds } },
        () => `Split off ${documents} as this new entity.`,
      ),
  });
}

export async function undo(collection, { id, clusterId, resultId }) {
  try {
    await call("undo-correction", { collection, correctionId: id });
  } catch (error) {
    return toast(h("span.error", error.message));
  }
  toast("The correction is undone.");
  const now = state();
  refresh(now.collection === collection && now.entity === resultId ? { entity: clusterId } : {});
}

async function correct(collection, cluster, action, tell) {
  const reply = await call("correct", {
    collection,
    correction: { clusterId: cluster.id, ...action },
  });
  toast(
    h("span", tell(reply.cluster)),
    button("Undo", () => undo(collection, reply.correction)),
  );
  refresh(toEntity(reply.cluster.id));
}

/** The entities that the linker would consider for a name, on either path. */
async function candidates(name, signal, languageCode = "") {
  const request = {
    document: { text: name, languageCode, offsetUnit: "OFFSET_UNIT_UTF16" },
    givenMentions: { spans: [{ start: 0, end: name.length }] },
    options: { explain: true, translation: "TRANSLATION_MODE_ALWAYS" },
  };
  try {
    const [mention] = (await call("link", request, signal)).annotation.mentions;
    return distinct(
      mention.votes.flatMap((vote) => vote.candidates),
      "kbId",
    );
  } catch (error) {
    // A foreign name can stand in a text of any language, but alone it is refused.
    if (languageCode || error.cause !== "ERROR_CODE_UNSUPPORTED_LANGUAGE") throw error;
    return candidates(name, signal, "en");
  }
}

function distinct(items, key) {
  return [...new Map(items.map((item) => [item[key], item])).values()];
}
