// The pasted text is part of the URL, unless it would make that too long to share.

const LONGEST_IN_URL = 8000;

let latest = JSON.parse(sessionStorage.getItem("text"));

/** The values of the state that stand for this text. */
export function textValues(text) {
  if (new URLSearchParams({ text }).toString().length <= LONGEST_IN_URL)
    return { text, long: null };
  const long = String(Date.now());
  latest = { long, text };
  try {
    sessionStorage.setItem("text", JSON.stringify(latest));
  } catch {
    // The browser's storage is full, so the text will not outlast a reload.
  }
  return { text: null, long };
}

/** Null if the state names a long text that this tab does not have. */
export function textOf({ text = "", long }) {
  if (!long) return text;
  return latest?.long === long ? latest.text : null;
}
