// Each path's vote on a mention, with its candidates and their reasons.

import { facts, h, meter } from "./dom.js";
import { featureName, featureValue, reasons } from "./reasons.js";
import { LANGUAGES, percent } from "./words.js";

export function votesOf(mention, lang) {
  const votes = mention.votes ?? [];
  const untranslated = votes.length === 1 && lang !== "en" && votes[0].path === "native";
  return [
    votes.map((vote) => voteOf(vote, mention, lang)),
    untranslated && h("p.quiet.small", "The path through English gave no vote on this name."),
  ];
}

function voteOf(vote, mention, lang) {
  const title =
    vote.path === "native" ? `In ${LANGUAGES[lang] ?? "its own language"}` : "Through English";
  const outcome = outcomeOf(vote, mention);
  const margin = vote.kb_id && `Normalised confidence: ${featureValue(vote.normalized_confidence)}`;
  return h(
    "section.vote",
    h(
      "header",
      h("h3", title),
      h("span.badge", { "data-outcome": outcome, title: margin }, outcome),
    ),
    h(
      "p.quiet.small",
      "Looked up “",
      h("bdi", vote.name),
      "”",
      !vote.candidates.length && ", and found nothing.",
    ),
    vote.candidates.map((candidate) => candidateOf(candidate, vote)),
  );
}

function outcomeOf(vote, mention) {
  if (!vote.kb_id) return "no link";
  if (vote.kb_id !== mention.kb_id) return mention.kb_id ? "outvoted" : "too unsure";
  return mention.path === "both" ? "agrees" : "chosen";
}

function candidateOf(candidate, vote) {
  const rivals = vote.candidates
    .filter((other) => other !== candidate)
    .map((other) => other.features);
  const values = Object.entries(candidate.features)
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, value]) => [h("span", { title: name }, featureName(name)), featureValue(value)]);
  return h(
    `details.candidate.${candidate.kb_id === vote.kb_id ? "voted" : ""}`,
    { open: candidate === vote.candidates[0] },
    h(
      "summary",
      h("span.name", h("bdi", candidate.label), " ", h("span.id", candidate.kb_id)),
      meter(candidate.confidence),
      h("span.figure", percent(candidate.confidence)),
    ),
    h(
      "ul.reasons",
      reasons(candidate.features, rivals).map(({ side, text }) => h(`li.${side}`, text)),
    ),
    h("details.features", h("summary", `All ${values.length} features`), facts(values)),
  );
}
