// Fetches the recording for each [data-replay]: from its URL, or when a workbench calls replayIn(root).load().

import { partsOf } from "../dom.js";
import { sendWhenFree, showFailure } from "./failure.js";
import { readRecording } from "./recording.js";
import { Viewer } from "./viewer.js";

const replays = new Map();

class Replay {
  #request;

  constructor(root) {
    Object.assign(this, { root, parts: partsOf(root) });
    if (root.dataset.url) this.load(root.dataset.url);
  }

  /** Stop showing the round. The viewer keeps its room, so that the page does not jump before the next. */
  close() {
    const { root, parts } = this;
    this.#request?.abort();
    root.viewer?.close();
    root.viewer = undefined;
    delete root.dataset.turn;
    parts.viewer.inert = parts.failure.hidden = parts.loading.hidden = true;
  }

  /** With a `place`, as Player.place gives it, the round opens paused there. */
  async load(url, { json, place } = {}) {
    const { root, parts } = this;
    this.close();
    const { signal } = (this.#request = new AbortController());
    parts.loading.hidden = !parts.viewer.hidden;
    try {
      const recording = await readRecording(await sendWhenFree(url, { json, signal }));
      if (signal.aborted) return;
      parts.viewer.hidden = parts.viewer.inert = false;
      const { player } = (root.viewer = new Viewer(root, parts, recording));
      if (place) player.returnTo(place);
      else if ("autoplay" in root.dataset && !matchMedia("(prefers-reduced-motion: reduce)").matches) player.start();
    } catch (error) {
      if (signal.aborted) return;
      parts.viewer.hidden = true;
      showFailure(parts.failure, error, () => this.load(url, { json, place }));
    }
    parts.loading.hidden = true;
  }
}

export function replayIn(root) {
  if (!replays.has(root)) replays.set(root, new Replay(root));
  return replays.get(root);
}

document.querySelectorAll("[data-replay]").forEach(replayIn);
