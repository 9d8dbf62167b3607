// Storing the pasted text in a collection.

import { h } from "../../display/dom.js";
import { call, succeeded } from "../api.js";
import { ask, toast } from "../dialog.js";
import { field } from "../fields.js";
import { fragment } from "../route.js";

export async function addToCollection(document, annotation) {
  const now = new Date();
  const local = new Date(now - now.getTimezoneOffset() * 60_000).toISOString();
  const names = h("datalist", { id: "collection-names" });
  const name = h("input", { required: true, list: names.id, autocapitalize: "off" });
  const date = h("input", { type: "date", value: local.slice(0, 10) });
  const id = `pasted-${local.slice(0, 23)}`; // Not the user's to choose, since a known id replaces a document.
  const listing = async () => (await call("list-collections")).collections;
  listing().then(
    (all) => names.append(...all.map((one) => h("option", { value: one.name }))),
    () => {},
  );

  async function submit() {
    const collection = name.value.trim();
    const keepText = !(await listing()).some((one) => one.name === collection);
    const linked = {
      ...annotation,
      mentions: annotation.mentions.map((mention) => ({ ...mention, votes: [] })),
    };
    const input = { document: { ...document, id, date: date.value }, linked };
    const [{ status }] = await call("cluster", [{ start: { collection, keepText } }, { input }]);
    succeeded(status);
    toast(h("span", "Added to ", h("a", { href: fragment({ collection }) }, collection), "."));
  }

  const note = h(
    "p.quiet.small",
    "A new name makes a new collection, which keeps its documents' text on the server.",
  );
  await ask({
    title: "Add to a collection",
    content: [field("Collection", name), names, field("The text's date", date), note],
    action: "Add",
    submit,
  });
}
