// A text with its mentions marked, as the shared reader takes it.

import { h } from "../display/dom.js";

/** Offsets are in UTF-16. Of mentions that overlap, only the first is marked. */
export function passage(text, mentions, lang) {
  const pieces = [];
  let at = 0;
  for (const [place, mention] of [...mentions.entries()].sort(
    ([, a], [, b]) => a.start - b.start,
  )) {
    if (mention.start < at) continue;
    const label = mention.label !== mention.text && mention.label;
    const attributes = { class: styleOf(mention), "data-mentions": place, "data-label": label };
    pieces.push(
      text.slice(at, mention.start),
      h("mark", attributes, text.slice(mention.start, mention.end)),
    );
    at = mention.end;
  }
  return h("p.passage", { lang }, pieces, text.slice(at));
}

function styleOf({ type, kind, kb_id }) {
  return `${type ?? ""} ${kind} ${kb_id ? "" : "NIL"}`;
}

/** Give a function from a document's offsets, in its own unit, to those of JavaScript. */
export function toUtf16(text, unit) {
  if (unit === "OFFSET_UNIT_UTF16") return (offset) => offset;
  const utf8 = (point) => (point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4);
  const offsets = new Uint32Array(3 * text.length + 1);
  let [theirs, ours] = [0, 0];
  for (const character of text) {
    theirs += unit === "OFFSET_UNIT_UTF8" ? utf8(character.codePointAt(0)) : 1;
    ours += character.length;
    offsets[theirs] = ours;
  }
  return (offset) => offsets[offset];
}
