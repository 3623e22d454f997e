// Fetches the recording for each [data-replay]: from its URL, or whenever its form is sent.

import { element, partsOf } from "../dom.js";
import { send } from "../http.js";
import { readRecording } from "./recording.js";
import { Viewer } from "./viewer.js";

const MAX_TRIES = 15;

function mount(root) {
  const parts = partsOf(root);
  let request;

  async function load(url, body) {
    request?.abort();
    const { signal } = (request = new AbortController());
    root.viewer?.close();
    root.viewer = undefined;
    parts.viewer.hidden = parts.failure.hidden = true;
    parts.loading.hidden = false;
    try {
      const recording = await readRecording(await sendWhenFree(url, { body, signal }));
      if (signal.aborted) return;
      parts.viewer.hidden = false;
      root.viewer = new Viewer(root, parts, recording);
      if ("autoplay" in root.dataset && !matchMedia("(prefers-reduced-motion: reduce)").matches) root.viewer.player.playOrPause();
    } catch (error) {
      if (signal.aborted) return;
      parts.failure.replaceChildren(...explain(error).map((line) => element("div", {}, line)));
      parts.failure.hidden = false;
    }
    parts.loading.hidden = true;
  }

  if (root.dataset.url) load(root.dataset.url);
  const form = document.getElementById(root.dataset.form);
  form?.addEventListener("submit", async (event) => {
    event.preventDefault();
    await load(form.getAttribute("action"), new FormData(form, event.submitter));
    root.scrollIntoView();
    parts.map.focus({ preventScroll: true });
  });
}

/** A whole class may ask at once, and the server records one round at a time. */
async function sendWhenFree(url, options) {
  for (let tries = 1; ; tries++) {
    try {
      return await send(url, options);
    } catch (error) {
      if (error.retrySeconds !== 1 || tries === MAX_TRIES) throw error;
      await new Promise((resume) => setTimeout(resume, 1000 * (1 + Math.random())));
    }
  }
}

function explain({ message, body, retrySeconds }) {
  const problems = (body?.errors ?? []).map((problem) => (problem.line ? `line ${problem.line}: ` : "") + problem.message);
  const wait = retrySeconds ? [`Try again in ${retrySeconds} s.`] : [];
  return [message, ...problems.filter((problem) => !message.includes(problem)), ...wait];
}

document.querySelectorAll("[data-replay]").forEach(mount);
