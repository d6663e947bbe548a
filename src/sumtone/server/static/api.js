import { element } from "./dom.js";
import { recall, remember } from "./storage.js";

let key = recall("sessionStorage", "key");

/** The server's response. If it wants an API key, the user is asked until it is right or they give up. */
export async function send(path, { method = "POST", body, signal }) {
  for (;;) {
    const headers = typeof body === "string" ? { "Content-Type": "application/json" } : {};
    if (key) headers.Authorization = `Bearer ${key}`;
    const response = await fetch(path, { method, headers, body, signal });
    if (response.status !== 401) return response;
    const given = await askForKey();
    if (!given) return response;
    key = given;
    remember("sessionStorage", "key", key);
  }
}

/** A route's reply. It throws an error whose message is for the user. */
export async function post(path, body, signal) {
  let response;
  try {
    response = await send(path, { body: body instanceof FormData ? body : JSON.stringify(body), signal });
  } catch {
    throw new Error("Cannot reach the server. Check that “sumtone serve” is running, and try again.");
  }
  if (response.status === 401) throw new Error("This server needs its API key. Try again to enter it.");
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  throw new Error(reply?.error ?? `The server’s answer could not be read (status ${response.status}).`);
}

function askForKey() {
  const input = element("input", { type: "password", "aria-label": "API key", required: "", pattern: "\\s*[!-~]+\\s*" });
  const cancel = element("button", { type: "button", class: "plain" }, "Cancel");
  const form = element(
    "form",
    { method: "dialog" },
    element("h2", { id: "key-title" }, key ? "That key was not accepted" : "This server needs a key"),
    element("p", {}, "Enter the SUMTONE_API_KEY that it was started with. It is kept until you close this tab."),
    input,
    element("div", {}, cancel, element("button", { class: "primary", value: "given" }, "Continue")),
  );
  const dialog = element("dialog", { "aria-labelledby": "key-title" }, form);
  cancel.addEventListener("click", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "given" ? input.value.trim() : null);
    });
  });
}
