// An entity's mentions over time. Choosing a bar narrows the whole view to its period.

import { arrowKeys, button, fill, h } from "../../display/dom.js";
import { count } from "../../display/words.js";
import { go, state } from "../route.js";
import { bars, dateInWords, periodInWords } from "./days.js";
import { panel } from "./rows.js";

const TITLE = "Mentions over time";

export function timeline(days) {
  const dated = days.filter((day) => day.date);
  if (!dated.length)
    return { element: panel(TITLE, null, h("p.quiet", "Its documents have no dates.")), show() {} };
  const { unit, bars: all } = bars(dated);
  const highest = Math.max(...all.map((bar) => bar.mentions));
  const undated = days.find((day) => !day.date);
  const scale = `By ${unit}, peaking at ${highest.toLocaleString("en")}${undated ? ` · ${count(undated.mentionCount, "mention")} without a date` : ""}`;
  const [reading, period] = [h("span", scale), h("span")];
  const columns = all.map((bar) =>
    bar.mentions ? column(bar, highest, reading, scale) : h("span"),
  );
  const chart = h("div.chart", { role: "group", "aria-label": TITLE }, columns);
  arrowKeys(chart, [...chart.querySelectorAll("button")]);
  const axis = h(
    "div.axis.quiet.small",
    h("span", dateInWords(dated[0].date)),
    reading,
    h("span", dateInWords(dated.at(-1).date)),
  );

  function show({ since, until }) {
    const clear = button(
      [periodInWords(since, until), " ×"],
      () => go({ since: null, until: null }),
      { class: "plain", title: "Show all dates" },
    );
    fill(period, since || until ? clear : h("span.quiet.small", "Choose a bar to narrow the view"));
    all.forEach((bar, at) =>
      columns[at].classList.toggle("outside", bar.until < since || bar.since > until),
    );
  }

  return { element: panel(TITLE, period, chart, axis), show };
}

function column({ since, until, name, mentions, documents }, highest, reading, scale) {
  const words = `${name}: ${count(mentions, "mention")} in ${count(documents, "document")}`;
  const [tell, rest] = [() => fill(reading, words), () => fill(reading, scale)];
  const toggle = () =>
    go(
      state().since === since && state().until === until
        ? { since: null, until: null }
        : { since, until },
    );
  const listeners = { onpointerenter: tell, onfocus: tell, onpointerleave: rest, onblur: rest };
  return button(null, toggle, {
    "aria-label": words,
    style: { "--share": mentions / highest },
    ...listeners,
  });
}
