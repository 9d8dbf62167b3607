// From the proto's JSON to the plain values that the shared display takes.

/** "ENTITY_TYPE_PER" is "PER". */
export function shortName(value) {
  const name = value?.split("_").at(-1);
  return name === "UNSPECIFIED" ? null : name;
}

export function readMention(message, lang) {
  return {
    start: message.start,
    end: message.end,
    text: message.text,
    type: shortName(message.type),
    kind: shortName(message.kind),
    lang,
    ...readLink(message.link),
    votes: message.votes.map(readVote),
  };
}

function readLink(link) {
  if (!link) return {};
  const { kbId, path, ...rest } = link;
  return { ...rest, kb_id: kbId, path: shortName(path)?.toLowerCase() };
}

function readVote(vote) {
  return {
    path: shortName(vote.path).toLowerCase(),
    name: vote.name,
    kb_id: vote.link?.kbId,
    normalized_confidence: vote.normalizedConfidence,
    candidates: vote.candidates.map(({ kbId, ...rest }) => ({ ...rest, kb_id: kbId })),
  };
}
