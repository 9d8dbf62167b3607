// Turns the documents of `--format html` into the web page's reader.

import { reader } from "./reader.js";

const documents = document.querySelector(".documents");
const { parentNode, nextSibling } = documents;
const found = JSON.parse(document.getElementById("mentions").textContent);
const mentions = found.flatMap(([lang, own]) => own.map((mention) => ({ ...mention, lang })));
parentNode.insertBefore(reader(documents, mentions).element, nextSibling);
