// Questions that need an answer, and passing notes.

import { button, fill, h } from "../display/dom.js";

/**
 * Ask in a modal form, and give whether it was answered. If `submit` throws, the form stays open
 * and shows the message.
 */
export function ask({ title, content, action, submit }) {
  const problem = h("p.error", { role: "alert" });
  const confirm = h("button.primary", action);
  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit();
      dialog.close("answered");
    } catch (error) {
      fill(problem, error.message);
    }
    confirm.disabled = false;
  }
  const footer = h(
    "footer",
    button("Cancel", () => dialog.close()),
    confirm,
  );
  const dialog = h(
    "dialog.card",
    { "aria-label": title },
    h("form", { onsubmit }, h("h2", title), content, problem, footer),
  );
  document.body.append(dialog);
  dialog.showModal();
  // After Back, the question would stand over a view that it is not about.
  const leave = () => dialog.close();
  addEventListener("popstate", leave);
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      removeEventListener("popstate", leave);
      dialog.remove();
      resolve(dialog.returnValue === "answered");
    }),
  );
}

/** A note that stays until it is dismissed or replaced, so that its buttons can be reached. */
export function toast(...content) {
  const holder = document.getElementById("toast");
  const dismiss = button("×", () => fill(holder), { class: "icon", "aria-label": "Dismiss" });
  fill(holder, h("div", content, dismiss));
}
