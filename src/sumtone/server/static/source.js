import { counted, element, wordCount } from "./dom.js";

/** The server counts code points, and JavaScript UTF-16 units: an emoji is one there and two here. */
function unitsBefore(text, codePoints) {
  let units = 0;
  for (let seen = 0; seen < codePoints && units < text.length; seen++) {
    units += text.codePointAt(units) > 0xffff ? 2 : 1;
  }
  return units;
}

/** The pane with the user's text: typed, or extracted from `file` and then read-only. */
export class Source {
  file = null;
  #extracted = "";

  constructor(root, { title, placeholder }, onChange) {
    this.root = root;
    this.title = title;
    this.onChange = onChange;
    this.area = root.querySelector("textarea");
    this.mirror = root.querySelector(".mirror");
    this.scroller = root.querySelector(".scroller");
    this.area.placeholder = placeholder;
    this.area.setAttribute("aria-label", title);
    this.area.addEventListener("input", () => this.#changed());
    // Typing a new last line scrolls the textarea before the mirror has grown, which would part the two.
    this.area.addEventListener("scroll", () => {
      this.scroller.scrollTop += this.area.scrollTop;
      this.area.scrollTop = 0;
    });
    root.querySelector(".clear").addEventListener("click", () => this.#clear());
    root.querySelector(".edit").addEventListener("click", () => {
      this.setText(this.text);
      this.focus();
    });
    this.#draw();
  }

  get text() {
    return this.file ? this.#extracted : this.area.value;
  }

  focus() {
    this.area.focus({ preventScroll: true });
  }

  setText(text) {
    this.file = null;
    this.area.value = text;
    this.#changed();
  }

  setFile(file) {
    this.file = file;
    this.#extracted = "";
    this.#changed({ replaced: true });
  }

  showExtracted(text) {
    this.#extracted = text;
    this.#draw();
  }

  /** Mark a sentence's passage. After an edit its offsets may be stale, so its words are looked for. */
  highlight({ evidence, quote }) {
    const text = this.text;
    let start = unitsBefore(text, evidence[0]);
    if (!text.startsWith(quote, start)) start = text.indexOf(quote);
    if (start < 0 || !quote) return this.unhighlight();
    const mark = element("mark", {}, quote);
    this.mirror.replaceChildren(text.slice(0, start), mark, text.slice(start + quote.length));
    const [marked, view] = [mark.getBoundingClientRect(), this.scroller.getBoundingClientRect()];
    if (marked.top < view.top || marked.bottom > view.bottom) {
      // Not scrollIntoView, which on a phone would also take the summary off the screen.
      this.scroller.scrollTop += marked.top - view.top - Math.max(16, (view.height - marked.height) / 2);
    }
  }

  unhighlight() {
    this.mirror.textContent = this.text;
  }

  /** Neither way loses what was typed: closing a file brings it back, and a deletion can be undone. */
  #clear() {
    if (this.file) {
      this.setFile(null);
      return this.focus();
    }
    this.focus();
    this.area.select();
    if (!document.execCommand("delete")) this.setText("");
  }

  #changed({ replaced = false } = {}) {
    this.#draw();
    this.onChange(replaced);
  }

  #draw() {
    const [text, fromFile] = [this.text, this.file !== null];
    const part = (selector) => this.root.querySelector(selector);
    this.root.classList.toggle("from-file", fromFile);
    this.area.hidden = fromFile;
    this.mirror.setAttribute("aria-hidden", !fromFile);
    this.scroller.tabIndex = fromFile ? 0 : -1;
    this.unhighlight();
    part("h2").textContent = this.file?.name ?? this.title;
    part(".measure").textContent = text ? counted(wordCount(text), "word") : "";
    part(".clear").textContent = fromFile ? "Close" : "Clear";
    part(".clear").hidden = !text && !fromFile;
    part(".edit").hidden = !(text && fromFile);
    part(".open").hidden = fromFile;
  }
}
