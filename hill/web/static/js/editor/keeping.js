// Saves an editor's text as a draft, brings it back, and hides it from the next person. Start at keepDraft().

import { currentTypist, Draft } from "../drafts.js";

// A page that Back takes from a cache still belongs to whoever first opened it.
const typist = history.state?.typist ?? currentTypist();
// This also turns the answer to a POST into a plain page, so that Back and reload do not ask to send it again.
history.replaceState({ typist }, "");

function hideAndLoadAnew() {
  document.body.hidden = true;
  history.replaceState(null, "");
  location.reload();
}

/** Leaves a page that was the last person's. */
function leaveIfHandedOver() {
  if (typist === currentTypist()) return false;
  hideAndLoadAnew();
  return true;
}

for (const type of ["pageshow", "focus", "visibilitychange"]) addEventListener(type, () => document.hidden || leaveIfHandedOver());

/** `code` is the CodeMirror, and `replace` puts a text into it. */
export function keepDraft(root, { source, restored, discard, unkept }, code, replace) {
  if (leaveIfHandedOver()) return;
  const served = source.defaultValue;
  const draft = new Draft(location.pathname, root.dataset.draft || location.search, source.name);
  const save = () => (unkept.hidden = draft.write(code.getValue()));

  function restore() {
    const text = draft.read();
    if (!text?.trim() || text.trim() === code.getValue().trim()) return;
    replace(text);
    restored.hidden = false;
  }

  // A text that was just sent is newer than any draft. So is one that was typed before this script ran.
  const isFresh = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  if (isFresh && ("sent" in root.dataset || source.value !== served)) save();
  else restore();
  // Once the server has the text, a newer one from another computer must not hide behind this draft.
  if (!("sent" in root.dataset) && draft.read()?.trim() === served.trim()) draft.forget();

  code.on("change", save);
  source.form?.addEventListener("submit", () => {
    save(); // an example may be drawn anew each time
    draft.markSent();
  });
  // A draft that went while this page lay in a cache was accepted, so Back must not show it.
  let hadDraft;
  addEventListener("pagehide", () => (hadDraft = draft.read() !== undefined));
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    if (hadDraft && draft.read() === undefined) hideAndLoadAnew();
    else restore();
  });
  discard.addEventListener("click", () => {
    replace(served);
    draft.forget();
    restored.hidden = true;
    code.focus();
  });
}
