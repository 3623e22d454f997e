// Requests to a server that may be busy, and what to show when one fails.

import { element } from "../dom.js";
import { send } from "../http.js";

const MAX_TRIES = 15;

/** A whole class may ask at once, and the server plays for one at a time. */
export async function sendWhenFree(url, options) {
  for (let tries = 1; ; tries++) {
    try {
      return await send(url, options);
    } catch (error) {
      if (error.retrySeconds !== 1 || tries === MAX_TRIES) throw error;
      await new Promise((resume) => setTimeout(resume, 1000 * (1 + Math.random())));
    }
  }
}

export function showFailure(box, { message, body, retrySeconds }, retry) {
  const problems = (body?.errors ?? []).map((problem) => (problem.line ? `line ${problem.line}: ` : "") + problem.message);
  const wait = retrySeconds ? [`Try again in ${retrySeconds} s.`] : [];
  const lines = [message, ...problems.filter((problem) => !message.includes(problem)), ...wait];
  const button = element("button", { type: "button", className: "small", onclick: retry }, "Try again");
  box.replaceChildren(...lines.map((line) => element("div", {}, line)), button);
  box.hidden = false;
}
