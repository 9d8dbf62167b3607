// A highlighted text, between the list of its entities and the inspector of the selected mention.

import { arrowKeys, button, fill, h } from "./dom.js";
import { inspection } from "./inspector.js";
import { TYPES, count } from "./words.js";

const ENTITIES_AT_ONCE = 200;

/**
 * `text` holds a `<mark data-mentions="PLACE...">` for each stretch that `mentions` cover.
 * `onSelect` hears of each place that the user selects, and `more` adds to a mention's inspection.
 */
export function reader(text, mentions, { onSelect = () => {}, more = () => null } = {}) {
  const entities = Map.groupBy(mentions.keys(), (place) => entityKey(mentions[place], place));
  const siblingsOf = (place) => entities.get(entityKey(mentions[place], place));
  const marks = [...text.querySelectorAll("mark[data-mentions]")];
  const marksAt = mentions.map(() => []);
  const placesOf = (mark) => mark.dataset.mentions.split(" ").map(Number);
  const inspector = h("aside.inspector.card", { "aria-label": "The selected name" });
  let selected = null;

  function paint(on) {
    if (selected === null) return;
    for (const place of siblingsOf(selected))
      marksAt[place].forEach((mark) => mark.classList.toggle("sibling", on));
    marksAt[selected].forEach((mark) => mark.setAttribute("aria-pressed", on));
  }

  function show(wanted) {
    const place = mentions[wanted] ? wanted : null;
    if (place === selected && inspector.hasChildNodes()) return;
    paint(false);
    selected = place;
    paint(true);
    inspector.classList.toggle("open", selected !== null);
    if (selected === null) return fill(inspector, hint());
    const mention = mentions[selected];
    fill(inspector, inspection(mention, selected, siblingsOf(selected), select, more(mention)));
    marksAt[selected][0]?.scrollIntoView({ block: "nearest" });
  }

  function select(place) {
    const [previous, stepper] = [
      selected,
      inspector.contains(document.activeElement) && document.activeElement.name,
    ];
    show(place);
    (inspector.querySelector(`[name="${stepper}"]`) ?? marksAt[place ?? previous]?.[0])?.focus();
    onSelect(place);
  }

  for (const mark of marks) {
    for (const place of placesOf(mark)) marksAt[place].push(mark);
    mark.setAttribute("role", "button");
    mark.setAttribute("aria-pressed", "false");
  }
  const selectMark = (mark) => select(placesOf(mark).at(-1));
  arrowKeys(text, marks, (mark) => selected === null || selectMark(mark));
  const element = h(
    "div.reader",
    text,
    inspector,
    entityList([...entities.values()], mentions, select),
  );
  element.addEventListener("click", ({ target }) => target.dataset.mentions && selectMark(target));
  element.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && selected !== null) select(null);
    if (event.target.dataset.mentions && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      selectMark(event.target);
    }
  });
  show(null);
  return { element, show };
}

/** Without a cluster or a link, names that were looked up as one go together. Nominals stay apart. */
function entityKey({ cluster_id, kb_id, kind, type, text, votes }, place) {
  return cluster_id ?? kb_id ?? (kind === "NOM" ? place : `${type} ${votes?.[0]?.name ?? text}`);
}

function entityList(entities, mentions, select) {
  const named = entities
    .filter((places) =>
      places.some((place) => mentions[place].kind !== "NOM" || mentions[place].kb_id),
    )
    .sort((a, b) => b.length - a.length);
  const list = h("ul.rows");
  const row = (places) => {
    const first = mentions[places[0]];
    const id = first.cluster_id ?? first.kb_id ?? "not linked";
    const shown = mentions[places.find((place) => mentions[place].kb_id === id)] ?? first;
    const cells = entityCells(
      shown.type,
      shown.kb_id === id ? shown.label : shown.text,
      id,
      places.length,
    );
    return h(
      "li",
      button(cells, () => select(places[0]), { class: "row" }),
    );
  };
  const extend = () => {
    const added = named
      .slice(list.children.length, list.children.length + ENTITIES_AT_ONCE)
      .map(row);
    list.append(...added);
    rest.hidden = list.children.length === named.length;
    return added[0]?.firstChild;
  };
  const rest = button("Show more", () => extend().focus(), { class: "more" });
  extend();
  return h(
    "section.entities",
    h("h2.caption", count(named.length, "entity", "entities")),
    list,
    rest,
  );
}

/** What a row in any list of entities shows. */
export function entityCells(type, label, note, figure) {
  return [
    h("span.dot", {
      class: type,
      title: TYPES[type],
      role: "img",
      "aria-label": TYPES[type] ?? "No type",
    }),
    h("span.name", h("bdi", label), h("span.id", note)),
    h("span.figure", typeof figure === "number" ? figure.toLocaleString("en") : figure),
  ];
}

function hint() {
  const sample = (style, meaning) => h("li", h("mark", { class: style }, meaning));
  return [
    h("h2.caption", "Select a name"),
    h(
      "p.quiet",
      "Click one to see how it was linked. Or reach the text with Tab, move with the arrow keys, and press Enter.",
    ),
    h(
      "ul.legend",
      Object.entries(TYPES).map((entry) => sample(...entry)),
      sample("NIL", "Not linked"),
      sample("NOM", "Common noun"),
    ),
  ];
}
