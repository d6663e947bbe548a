import { capitalized, counted, element, wordCount } from "./dom.js";

const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** A card for each register, and under them the evidence for the selected sentence. */
export class Results {
  #evidence = element("div", { class: "evidence", "aria-live": "polite" });

  constructor(root, source, { rewriting }, announce) {
    Object.assign(this, { root, source, rewriting, announce });
    root.addEventListener("keydown", (event) => {
      const sentences = [...root.querySelectorAll(".sentence")];
      const at = sentences.indexOf(event.target);
      if (at < 0 || !STEPS[event.key] || event.altKey || event.shiftKey || event.metaKey) return;
      event.preventDefault();
      sentences[at + STEPS[event.key]]?.focus();
    });
  }

  get shown() {
    return this.root.childElementCount > 0;
  }

  clear() {
    this.root.replaceChildren();
    this.source.unhighlight();
  }

  show(results) {
    const cards = element("div", { class: "cards" }, ...results.map((result) => this.#card(result)));
    this.root.replaceChildren(cards, this.#evidence);
    this.deselect();
  }

  deselect() {
    this.root.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.source.unhighlight();
    const hint = this.rewriting ? "what you wrote" : "its evidence in the source. The check misses many errors";
    this.#evidence.textContent = this.root.querySelector(".sentence") ? `Select a sentence to see ${hint}.` : "";
  }

  #card(result) {
    const name = capitalized(result.formality);
    const prose = element("p", { class: "prose", dir: "auto" }, ...this.#pieces(result));
    const copy = element("button", { type: "button", class: "quiet", "aria-label": `Copy ${result.formality}` }, "Copy");
    copy.addEventListener("click", () => this.#copy(result, prose, copy));
    const length = element("span", { class: "measure" }, counted(wordCount(result.summary), "word"));
    const warnings = result.warnings.map((warning) => element("p", {}, `${capitalized(warning)}.`));
    return element(
      "article",
      { class: "card", "aria-label": name },
      element("div", { class: "bar" }, element("h2", {}, name), length, copy),
      prose,
      element("footer", {}, this.#tally(result), ...warnings),
    );
  }

  /** The whole text, in which a restyled draft keeps what lies between its sentences. */
  #pieces({ summary, sentences = [] }) {
    const pieces = [];
    let position = 0;
    for (const sentence of sentences) {
      const start = summary.indexOf(sentence.text, position);
      if (start < 0) continue;
      pieces.push(summary.slice(position, start), this.#sentence(sentence, position === 0));
      position = start + sentence.text.length;
    }
    return [...pieces, summary.slice(position)];
  }

  #sentence(sentence, first) {
    const span = element("span", { class: "sentence", role: "button" }, element("span", {}, sentence.text));
    span.tabIndex = first ? 0 : -1; // Tab stops once in a card, and the arrows go on from there.
    span.classList.toggle("doubtful", !sentence.supported);
    span.classList.toggle("changed", this.rewriting && sentence.text !== sentence.quote);
    const select = () => this.#select(span, sentence);
    // A click selects on release, so that the text holds still while it is being dragged over.
    span.addEventListener("focus", () => span.matches(":focus-visible") && select());
    span.addEventListener("click", select);
    span.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      select();
    });
    return span;
  }

  #select(span, sentence) {
    this.root.querySelector("[aria-current]")?.removeAttribute("aria-current");
    span.setAttribute("aria-current", "true");
    this.source.highlight(sentence);
    const page = sentence.page ? `, on page ${sentence.page}` : "";
    let heading = element("p", {}, `Passed the check. Compare it with its passage${page}:`);
    if (!sentence.supported) heading = doubt(`Unverified: ${sentence.reason}. The closest passage${page}:`);
    else if (this.rewriting) heading = element("p", {}, sentence.text === sentence.quote ? "Unchanged" : "You wrote");
    this.#evidence.replaceChildren(heading, element("blockquote", { dir: "auto" }, sentence.quote));
    span.style.scrollMarginBottom = `${this.#evidence.offsetHeight + 8}px`; // Clear of the evidence, which floats.
    span.scrollIntoView({ block: "nearest" });
  }

  #tally({ sentences }) {
    if (!sentences) return element("p", {}, "Not checked against the source");
    const all = counted(sentences.length, "sentence");
    if (this.rewriting || !sentences.length) {
      const changed = sentences.filter((each) => each.text !== each.quote).length;
      return element("p", {}, sentences.length ? `${changed} of ${all} rewritten` : "No sentences");
    }
    const doubtful = sentences.filter((each) => !each.supported).length;
    return doubtful ? doubt(`${doubtful} of ${all} unverified`) : element("p", {}, `${all}, none flagged`);
  }

  async #copy(result, prose, button) {
    let copied = true;
    try {
      await navigator.clipboard.writeText(result.summary);
    } catch {
      // Over plain HTTP from another machine, a page has no clipboard object.
      getSelection().selectAllChildren(prose);
      copied = document.execCommand("copy");
      if (copied) getSelection().removeAllRanges();
    }
    button.textContent = copied ? "Copied" : "Selected";
    this.announce(copied ? "Copied." : "The browser refused to copy. The text is selected.");
    setTimeout(() => (button.textContent = "Copy"), 2000);
  }
}

// A pass has no tick to match this mark: the check misses too many errors to vouch for a sentence.
const doubt = (text) => element("p", { class: "doubt" }, text);
