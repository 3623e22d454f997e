// The assembler's errors and warnings, at their lines and in a list below the editor.

import { counted, element } from "../dom.js";

export class Problems {
  #markedLines = [];

  constructor(editor, list, status) {
    Object.assign(this, { editor, list, status });
  }

  say(text, tone = "") {
    this.status.replaceChildren(element("span", { className: `badge ${tone}` }, text));
  }

  clear() {
    for (const line of this.#markedLines.splice(0)) this.editor.removeLineClass(line, "wrap");
    this.editor.getAllMarks().forEach((mark) => mark.clear());
    this.list.replaceChildren();
    this.status.replaceChildren();
  }

  show({ errors = [], warnings = [] }) {
    this.editor.operation(() => {
      this.clear();
      errors.forEach((problem) => this.#add(problem, "error"));
      warnings.forEach((problem) => this.#add(problem, "warning"));
    });
    if (errors.length) this.say(counted(errors.length, "error"), "error");
    else if (warnings.length) this.say(`Assembles, with ${counted(warnings.length, "warning")}`, "warning");
    else this.say("Assembles", "success");
  }

  #add({ line, message }, tone) {
    const item = element("li", {}, element("span", { className: `badge ${tone}` }, tone));
    const handle = line && this.editor.getLineHandle(line - 1);
    if (handle) {
      this.#markedLines.push(this.editor.addLineClass(handle, "wrap", `line-${tone}`));
      const from = { line: line - 1, ch: Math.max(0, handle.text.search(/\S/)) };
      this.editor.markText(from, { line: line - 1 }, { className: `text-${tone}`, attributes: { title: message } });
      const onclick = () => {
        this.editor.setCursor(from);
        this.editor.focus();
      };
      item.append(element("button", { type: "button", className: "quiet small", onclick }, `line ${line}`));
    }
    item.append(element("span", {}, message));
    this.list.append(item);
  }
}
