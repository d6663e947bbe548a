import { post } from "./api.js";
import { Controls } from "./controls.js";
import { capitalized, element } from "./dom.js";
import { Results } from "./results.js";
import { Source } from "./source.js";

/** One tab: its source, its controls, and the request that turns them into results. */
export class Desk {
  #pending = null;
  #reply = null;
  // Replies for the present source, so that going back to a register costs nothing.
  #known = new Map();

  constructor(panel, task, settings) {
    panel.append(document.getElementById("desk").content.cloneNode(true));
    const form = panel.querySelector("form");
    Object.assign(this, { task, settings, form });
    this.source = new Source(this.#part(".source"), task, (replaced) => this.#sourceChanged(replaced));
    this.results = new Results(this.#part(".results"), this.source, task, (text) => this.#announce(text));
    this.controls = new Controls(form, task, settings[task.name], () => {
      if (this.#known.size || this.#pending) this.#run();
    });
    this.#part(".run").textContent = task.action;
    this.#part(".run").title = navigator.platform.startsWith("Mac") ? "⌘ Enter" : "Ctrl+Enter";
    this.#part(".doing").textContent = task.doing;
    this.#part(".welcome h2").textContent = task.headline;
    this.#part(".welcome p").textContent = task.explanation;

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#run({ reveal: true });
    });
    const picker = this.#part("[type=file]");
    picker.accept = task.accept;
    picker.addEventListener("change", () => {
      if (picker.files.length) this.open([...picker.files]);
      picker.value = "";
    });
    this.#part(".open").addEventListener("click", () => picker.click());
    this.#part(".cancel").addEventListener("click", () => {
      this.escape();
      this.#part(".run").focus();
    });
    this.#part(".documents").addEventListener("change", () => this.#showDocument());
    this.#part(".example").addEventListener("click", () => {
      this.source.setText(settings.example);
      this.#part(".run").focus();
      form.requestSubmit();
    });
  }

  /** Cancel the request, or else let go of the selected sentence. */
  escape() {
    if (!this.#pending) return this.results.deselect();
    this.#stop();
    this.#announce("Cancelled.");
  }

  async open([file, ...others]) {
    if (others.length) return this.#complain("Open one file at a time.");
    if (file.size > this.settings.maxBytes) {
      return this.#complain(`${file.name} is over this server’s limit of ${this.settings.maxBytes / 1e6} MB.`);
    }
    const unusable = this.task.rewriting ? await this.#openDraft(file) : await this.#openDocument(file);
    if (unusable) this.#complain(unusable);
  }

  async #openDocument(file) {
    let copy;
    try {
      // A browser refuses to send a file again once it has changed on disk.
      copy = new File([await file.arrayBuffer()], file.name);
    } catch {
      return `${file.name} cannot be read. If it is a folder, open a file inside it.`;
    }
    this.source.setFile(copy);
    this.form.requestSubmit();
  }

  async #openDraft(file) {
    if (!this.task.accept.split(",").some((suffix) => file.name.toLowerCase().endsWith(suffix))) {
      return `${file.name} is not a text or Markdown file. Paste its text instead.`;
    }
    try {
      this.source.setText(new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()));
    } catch {
      return `${file.name} is not UTF-8 text. Paste its text instead.`;
    }
    this.#forget();
  }

  #part(selector) {
    return this.form.querySelector(selector);
  }

  #sourceChanged(replaced) {
    this.#known.clear();
    this.#stop();
    this.#complain("");
    this.#part(".documents").hidden = true;
    if (replaced || !this.source.text) this.#forget();
    this.#part(".outdated").hidden = !this.results.shown;
    this.#part(".example").hidden = Boolean(this.source.text || this.source.file);
  }

  #forget() {
    this.#reply = null;
    this.results.clear();
    this.#part(".outdated").hidden = true;
    this.#drawState();
  }

  async #run({ reveal = false } = {}) {
    const chosen = this.controls.chosen;
    const key = JSON.stringify(chosen);
    if (this.#pending?.key === key) return;
    this.#stop();
    if (!this.source.file && !this.source.text.trim()) {
      this.source.focus();
      return this.#complain(this.task.empty);
    }
    this.#complain("");
    if (!this.#known.has(key)) {
      const signal = this.#start(key);
      if (reveal) this.#part(".progress").scrollIntoView({ block: "nearest" });
      try {
        const reply = await this.#request(chosen, signal);
        if (!signal.aborted) this.#keep(chosen, reply);
      } catch (error) {
        if (!signal.aborted) this.#complain(error.message);
      }
      if (signal.aborted) return;
      this.#stop();
    }
    if (!this.#known.has(key)) return;
    this.#show(this.#known.get(key));
    if (reveal) this.#part(".output").scrollIntoView({ block: "nearest" });
  }

  #request(chosen, signal) {
    if (!this.source.file) return post(`v1/${this.task.name}`, { text: this.source.text, ...chosen }, signal);
    const body = new FormData();
    for (const field of Object.entries({ ...chosen, file: this.source.file })) body.append(...field);
    return post("v1/summarize/file", body, signal);
  }

  /** Split a reply by document. Ids in a table may repeat, so only the order tells them apart. */
  #keep(chosen, { results, documents }) {
    const styles = chosen.formality === "all" ? this.settings[this.task.name].styles : [chosen.formality];
    const entries = [];
    while (results.length) {
      if (results[0].error) entries.push({ ...results.shift(), text: "", results: [] });
      else entries.push({ ...documents?.shift(), results: results.splice(0, styles.length) });
    }
    styles.forEach((formality, at) => {
      const alone = entries.map((entry) => ({ ...entry, results: entry.results.slice(at, at + 1) }));
      this.#known.set(JSON.stringify({ ...chosen, formality }), alone);
    });
    this.#known.set(JSON.stringify(chosen), entries);
  }

  #show(entries) {
    this.#reply = entries;
    const list = this.#part(".documents");
    const selected = list.hidden ? entries.findIndex((entry) => !entry.error) : list.selectedIndex;
    const label = ({ id, error }, at) => `${at + 1} of ${entries.length}: ${id}${error ? " (failed)" : ""}`;
    list.replaceChildren(...entries.map((entry, at) => element("option", {}, label(entry, at))));
    list.selectedIndex = selected;
    list.hidden = entries.length < 2;
    this.#part(".outdated").hidden = true;
    this.#showDocument();
    this.#announce(this.task.done);
  }

  #showDocument() {
    const { text, results, error = "" } = this.#reply[this.#part(".documents").selectedIndex];
    if (this.source.file) this.source.showExtracted(text);
    this.results.show(results);
    this.#complain(error);
  }

  #start(key) {
    const began = performance.now();
    const elapsed = this.#part(".elapsed");
    const tick = () => (elapsed.textContent = `${Math.round((performance.now() - began) / 1000)} s`);
    elapsed.textContent = "";
    this.#pending = { key, controller: new AbortController(), timer: setInterval(tick, 1000) };
    this.#announce(this.task.doing);
    this.#drawState();
    return this.#pending.controller.signal;
  }

  #stop() {
    this.#pending?.controller.abort();
    clearInterval(this.#pending?.timer);
    this.#pending = null;
    this.#drawState();
  }

  #complain(message) {
    const problem = this.#part(".problem");
    // The server's messages are written for a terminal, and may open with a file's name.
    const named = this.source.file && message.startsWith(this.source.file.name);
    const finished = !message || message.endsWith(".");
    problem.textContent = finished ? message : `${named ? message : capitalized(message)}.`;
    problem.hidden = !message;
    this.#drawState();
    if (message) problem.scrollIntoView({ block: "nearest" });
  }

  #announce(text) {
    this.#part(".spoken").textContent = text;
  }

  #drawState() {
    const busy = this.#pending !== null;
    this.#part(".progress").hidden = !busy;
    this.#part(".results").setAttribute("aria-busy", busy);
    this.#part(".welcome").hidden = busy || this.results.shown || !this.#part(".problem").hidden;
  }
}
