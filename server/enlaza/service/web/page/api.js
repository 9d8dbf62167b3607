// Calls to the server that this page came from.

import { h } from "../display/dom.js";
import { ask } from "./dialog.js";

let asking = null;

/** Send a request message to `/v1/NAME`, and give the reply. A failure's message is for the user. */
export async function call(name, request = {}, signal = undefined) {
  const token = sessionStorage.getItem("token");
  const headers = {
    "Content-Type": "application/json",
    ...(token && { Authorization: `Bearer ${token}` }),
  };
  const response = await fetch(`v1/${name}`, {
    method: "POST",
    headers,
    body: JSON.stringify(request),
    signal,
  }).catch(() => {
    throw new Error("The server does not answer. Check that it is running.");
  });
  if (
    response.status === 401 &&
    (token !== sessionStorage.getItem("token") || (await askForToken(token)))
  ) {
    return call(name, request, signal);
  }
  const reply = await response
    .json()
    .catch(() => ({ error: { message: `the server answered with status ${response.status}` } }));
  return succeeded(reply);
}

/** A reply, or a document's status, unless it holds an error. */
export function succeeded(reply) {
  if (!reply.error) return reply;
  const { code, message } = reply.error;
  throw new Error(`${message.charAt(0).toUpperCase()}${message.slice(1)}.`, { cause: code });
}

/** Calls that are refused at the same time share one question. */
function askForToken(refused) {
  const input = h("input", {
    type: "password",
    required: true,
    autocomplete: "off",
    pattern: "[ -~]+",
  });
  asking ??= ask({
    title: "This server needs a token",
    content: [
      refused && h("p.error", "The server did not accept that token."),
      h("label.field", "Token", input),
      h("p.quiet.small", "Whoever runs the server has one. It is kept until you close this tab."),
    ],
    action: "Continue",
    submit: () => sessionStorage.setItem("token", input.value.trim()),
  }).finally(() => (asking = null));
  return asking;
}
