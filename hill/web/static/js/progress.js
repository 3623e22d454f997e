// Follows a challenge, and then puts its result into the page. A reload would lose the secret shown above it.

import { counted, partsOf, setText } from "./dom.js";
import { forgetSentDraft } from "./drafts.js";
import { poll, send } from "./http.js";

const POLL_SECONDS = 0.5;
const isOver = (status) => status === "done" || status === "failed";

function describe({ status, ahead, matches_done, matches_total }) {
  if (status === "queued") return `Place ${ahead + 1} in the queue.`;
  return `Fighting: ${matches_done} of ${counted(matches_total, "match", "matches")} done.`;
}

async function follow(outcome) {
  const { words, bar } = partsOf(outcome);

  function show(report) {
    setText(words, describe(report));
    if (report.matches_done) bar.value = report.matches_done / report.matches_total;
    return isOver(report.status);
  }

  try {
    const onTrouble = () => setText(words, "The server does not answer. Your warrior is stored, and this page keeps asking.");
    await poll(outcome.dataset.url, show, { seconds: POLL_SECONDS, onTrouble });
    const page = new DOMParser().parseFromString(await (await send(location.href)).text(), "text/html");
    outcome.replaceWith(page.getElementById("outcome"));
  } catch (error) {
    setText(words, `${error.message} Reload the page to see the result.`);
  }
}

const outcome = document.getElementById("outcome");
if ("accepted" in outcome.dataset) forgetSentDraft();
if (!isOver(outcome.dataset.status)) follow(outcome);
