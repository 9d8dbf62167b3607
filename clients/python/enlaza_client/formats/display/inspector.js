// All that is known about one mention. Mentions have the fields of `enlaza annotate`'s JSON Lines.

import { button, facts, h } from "./dom.js";
import { votesOf } from "./votes.js";
import { TYPES, percent } from "./words.js";

export function typeBadge(type) {
  return h("span.type", { class: type }, TYPES[type] ?? "No type");
}

/** A KB's owner chooses its addresses, so only those of the web become links. */
export function kbLink(text, url) {
  if (!/^https?:\/\//i.test(url ?? "")) return text;
  return h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text);
}

/** `siblings` are the places of its entity's mentions, and `select` takes a place or null. */
export function inspection(mention, place, siblings, select, more) {
  const at = siblings.indexOf(place);
  const step = (symbol, name, by) =>
    button(symbol, () => select(siblings.at((at + by) % siblings.length)), {
      class: "icon",
      name,
      "aria-label": `The entity's ${name} mention`,
    });
  return [
    h(
      "header",
      typeBadge(mention.type),
      siblings.length > 1 &&
        h(
          "span.steps",
          step("‹", "previous", -1),
          `${at + 1} of ${siblings.length}`,
          step("›", "next", 1),
        ),
      button("×", () => select(null), { class: "icon", "aria-label": "Close" }),
    ),
    h("h2", h("bdi", { lang: mention.lang }, mention.text)),
    verdict(mention),
    facts(Object.entries(mention.attributes ?? {})),
    more,
    votesOf(mention, mention.lang),
  ];
}

function verdict(mention) {
  const cluster = mention.cluster_id !== mention.kb_id && mention.cluster_id;
  return h(
    "div.verdict",
    mention.kb_id
      ? h(
          "p",
          mention.confidence > 0 && h("span.figure", `${percent(mention.confidence)} sure`),
          h("strong", kbLink(mention.label ?? mention.kb_id, mention.url)),
          " ",
          h("span.id", mention.kb_id),
        )
      : h("p", h("strong", "Not linked"), " ", h("span.id", "NIL")),
    h("p.quiet.small", explanation(mention)),
    cluster && h("p.quiet.small", "Its cluster is ", h("span.id", cluster)),
  );
}

function explanation(mention) {
  if (mention.corrected) return "A correction has decided this.";
  if (mention.kind === "NOM") {
    return mention.kb_id
      ? "A common noun that refers to this entity."
      : "A common noun, with no linked name behind it.";
  }
  if (!mention.kb_id) return "The KB does not have it, or no candidate is likely enough.";
  const paths = {
    native: "Found in the text's own language.",
    translated: "Found through its English translation.",
    both: "Both paths agree.",
  };
  return paths[mention.path] ?? "Its cluster has this link.";
}
