import { capitalized, element } from "./dom.js";
import { recall, remember } from "./storage.js";

/** The register and the length. The browser remembers them, and nothing else, between visits. */
export class Controls {
  constructor(form, task, { styles, usual }, onChange) {
    this.fields = form.elements;
    const saved = recall("localStorage", task.name) ?? {};
    const values = styles.length > 1 ? [...styles, "all"] : styles;
    const chosen = values.includes(saved.formality) ? saved.formality : task.rewriting ? styles[0] : usual;
    for (const value of values) {
      const input = element("input", { type: "radio", name: "formality", value });
      input.checked = value === chosen;
      const label = element("span", {}, value === "all" ? "Side by side" : capitalized(value));
      form.querySelector(".register .choices").append(element("label", {}, input, label));
    }
    form.querySelector(".length").hidden = task.rewriting;
    this.presets = [...form.querySelectorAll("[name=length]")];
    this.#setLength(Number.isInteger(saved.max_words) ? String(saved.max_words) : "");

    this.fields.words.addEventListener("input", () => {
      for (const preset of this.presets) preset.checked = !this.fields.words.value && !preset.value;
    });
    form.querySelector(".controls").addEventListener("change", ({ target }) => {
      if (target.name === "length") this.#setLength(target.value);
      if (!this.fields.words.validity.valid) return;
      remember("localStorage", task.name, this.chosen);
      onChange();
    });
  }

  /** As the API's fields. */
  get chosen() {
    const limit = Number(this.fields.words.value || this.presets.find((preset) => preset.checked)?.value);
    return { formality: this.fields.formality.value, ...(limit ? { max_words: limit } : {}) };
  }

  #setLength(value) {
    for (const preset of this.presets) preset.checked = preset.value === value;
    this.fields.words.value = this.presets.some((preset) => preset.checked) ? "" : value;
  }
}
