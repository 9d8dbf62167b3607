// Paste a text, and see each name with its entity.

import { button, h } from "../../display/dom.js";
import { reader } from "../../display/reader.js";
import { LANGUAGES, count } from "../../display/words.js";
import { call } from "../api.js";
import { choice, field } from "../fields.js";
import { readMention } from "../messages.js";
import { passage } from "../passage.js";
import { notice, region } from "../region.js";
import { go, state } from "../route.js";
import { addToCollection } from "./adding.js";
import { EXAMPLES } from "./examples.js";
import { textOf, textValues } from "./stored.js";

// The API's default translates only where it must. Here both paths vote, so that both can be seen.
const TRANSLATION = { "": "Always", fallback: "When unsure", off: "Never" };

export function textView() {
  const input = h("textarea", {
    rows: 3,
    required: true,
    "aria-label": "Text",
    placeholder: "Paste text in English, Spanish or Chinese",
  });
  const lang = choice("lang", { "": "Detect", ...LANGUAGES });
  const translate = choice("translate", TRANSLATION);
  const example = ({ name, lang: code, text }) =>
    button(name, () => go({ ...textValues(text), lang: null, mention: null }), {
      class: "plain",
      lang: code,
    });
  const form = h(
    "form.card.composer",
    { onsubmit, onchange: ({ target }) => target !== input && input.value && form.requestSubmit() },
    input,
    h(
      "div.controls",
      h("button.primary", { title: "Ctrl+Enter" }, "Find entities"),
      field("Language", lang),
      field("Translate", translate),
      h("span.examples", h("span.quiet", "Examples"), EXAMPLES.map(example)),
    ),
  );
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  const result = h("div.result");
  const showResult = region(result, load, "Finding entities…");
  let [reading, lastText, attempt] = [null, undefined, 0];

  function onsubmit(event) {
    event.preventDefault();
    attempt += 1;
    go({
      ...textValues(input.value.toWellFormed()),
      lang: lang.value,
      translate: translate.value,
      mention: null,
    });
  }

  async function load({ text, lang = "", translate = "always" }, signal) {
    if (text === null)
      return notice(
        "This link's text was too long for a URL",
        "It stayed in the tab where it was pasted. Paste it again.",
      );
    if (!text.trim()) return welcome();
    const request = {
      document: { text, languageCode: lang, offsetUnit: "OFFSET_UNIT_UTF16" },
      options: { explain: true, translation: `TRANSLATION_MODE_${translate.toUpperCase()}` },
    };
    const { annotation } = await call("link", request, signal);
    const mentions = annotation.mentions.map((mention) =>
      readMention(mention, annotation.languageCode),
    );
    const warnings = annotation.warnings.map((warning) => h("p.error.small", warning));
    if (!mentions.length) {
      return [
        notice(
          "No names found",
          `Read as ${LANGUAGES[annotation.languageCode]}, this text names no person, organisation or place.`,
        ),
        warnings,
      ];
    }
    const header = h(
      "header",
      h(
        "h2.caption",
        { role: "status" },
        `${LANGUAGES[annotation.languageCode]} · ${count(mentions.length, "mention")}`,
      ),
      button("Add to a collection…", () => addToCollection(request.document, annotation), {
        class: "plain",
      }),
    );
    const card = h(
      "section.card.linked",
      header,
      warnings,
      passage(text, mentions, annotation.languageCode),
    );
    reading = reader(card, mentions, { onSelect: (mention) => go({ mention }, { replace: true }) });
    return reading.element;
  }

  async function update(now) {
    const text = textOf(now);
    if (text !== lastText) input.value = lastText = text;
    [lang.value, translate.value] = [now.lang ?? "", now.translate ?? ""];
    await showResult({ text, lang: now.lang, translate: now.translate, attempt });
    reading?.show(Number(state().mention));
  }

  return {
    element: h("div.stack.pasting", h("h1.unseen", "Find the entities in a text"), form, result),
    update,
  };
}

function welcome() {
  return notice(
    "Who and where is this text about?",
    "Enlaza marks the people, organisations and places in it, links each to the knowledge base, and shows why. Paste some text, or try an example.",
  );
}
