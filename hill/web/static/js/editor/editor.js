// Turns each [data-editor] textarea into a Redcode editor that the server checks as one types.

import "../../vendor/codemirror/codemirror.js";
import { partsOf } from "../dom.js";
import { fetchJson } from "../http.js";
import { keepDraft } from "./keeping.js";
import { Problems } from "./problems.js";
import { redcode } from "./redcode.js";

const TYPING_PAUSE_MS = 400;

CodeMirror.defineMode("redcode", redcode);

export class Editor {
  #timer;
  #request;

  constructor(root) {
    const parts = partsOf(root);
    this.root = root;
    this.code = CodeMirror.fromTextArea(parts.source, {
      mode: "redcode",
      lineNumbers: true,
      tabSize: 8,
      dragDrop: false,
      screenReaderLabel: parts.label.textContent,
      extraKeys: { Tab: false, "Shift-Tab": false, "Ctrl-Enter": () => this.#submit(), "Cmd-Enter": () => this.#submit() },
    });
    this.problems = new Problems(this.code, parts.problems, parts.status);
    this.code.on("change", () => {
      this.code.save();
      this.#checkIn(TYPING_PAUSE_MS);
      root.dispatchEvent(new Event("edited", { bubbles: true }));
    });
    parts.source.addEventListener("change", () => this.#replace(parts.source.value));
    parts.label.addEventListener("click", () => this.code.focus());
    new MutationObserver(() => this.#checkIn(0)).observe(root, { attributeFilter: ["data-check-url"] });
    document.fonts.ready.then(() => this.code.refresh());
    this.#acceptFiles(parts);
    keepDraft(root, parts, this.code, (source) => this.#replace(source));
    this.#checkIn(0);
  }

  #submit() {
    this.root.closest("form")?.requestSubmit();
  }

  /** As an edit, so that undo brings the old text back. */
  #replace(source) {
    this.code.replaceRange(source, { line: 0, ch: 0 }, { line: this.code.lastLine() });
    this.code.setCursor(0, 0);
  }

  #acceptFiles({ open, file }) {
    open.hidden = false;
    open.addEventListener("click", () => file.click());
    file.addEventListener("change", () => {
      this.#open(file.files);
      file.value = "";
    });
    for (const type of ["dragover", "dragleave", "drop"]) {
      this.root.addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        this.root.classList.toggle("dropping", type === "dragover");
        if (type === "drop") this.#open(event.dataTransfer.files);
      });
    }
  }

  /** The server decodes the bytes, so a file reads the same here as by mail or on the command line. */
  async #open(files) {
    if (files.length !== 1) return this.problems.say("Open one file at a time", "warning");
    const body = new FormData();
    body.append("file", files[0]);
    try {
      this.#replace((await fetchJson(this.root.dataset.checkUrl, { body })).source);
    } catch (error) {
      this.problems.say(`Not opened: ${error.message}`, "error");
    }
  }

  /** Also drops any check under way, whose lines would belong to older text. */
  #checkIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#request?.abort();
    this.#timer = setTimeout(() => this.#check(), milliseconds);
  }

  async #check() {
    const source = this.code.getValue();
    // An empty editor is no mistake until it has been sent.
    if (!source.trim() && !("sent" in this.root.dataset)) return this.problems.clear();
    const { signal } = (this.#request = new AbortController());
    try {
      this.problems.show(await fetchJson(this.root.dataset.checkUrl, { json: { source }, signal }));
    } catch (error) {
      if (signal.aborted) return;
      this.problems.clear();
      this.problems.say(`Not checked: ${error.message}`, "warning");
      if (error.retrySeconds) this.#checkIn(error.retrySeconds * 1000);
    }
  }
}

document.querySelectorAll("[data-editor]").forEach((root) => new Editor(root));
