// Requests to our own server, with the CSRF token and respect for Retry-After. Start at send() and poll().

const LONGEST_PAUSE_SECONDS = 30;

export class HttpError extends Error {
  constructor(response, body) {
    super(body.message ?? `The server answered ${response.status}.`);
    this.status = response.status;
    this.body = body;
    this.retrySeconds = Number(response.headers.get("Retry-After")) || 0;
  }
}

/** The Response, or an HttpError. With `json` or `body` it is a POST unless `method` says otherwise. */
export async function send(url, { json, body = JSON.stringify(json), method = body ? "POST" : "GET", signal } = {}) {
  const headers = { Accept: "application/json" };
  const token = document.querySelector("meta[name=csrf-token]")?.content;
  if (token) headers["X-CSRFToken"] = token;
  if (json) headers["Content-Type"] = "application/json";
  const response = await fetch(url, { method, headers, body, signal, mode: "same-origin" });
  if (!response.ok) throw new HttpError(response, await response.json().catch(() => ({})));
  return response;
}

export async function fetchJson(url, options) {
  return (await send(url, options)).json();
}

/**
 * Hand each answer to `show` until it returns true, and give that last answer. Waits out rate limits, server
 * errors and a lost connection, telling `onTrouble`. Any other refusal is thrown.
 */
export async function poll(url, show, { seconds = 1, onTrouble } = {}) {
  for (let pause = seconds; ; await new Promise((resume) => setTimeout(resume, pause * 1000))) {
    let answer;
    try {
      answer = await fetchJson(url);
    } catch (error) {
      if (error.status < 500 && error.status !== 429) throw error;
      pause = error.retrySeconds || Math.min(2 * pause, LONGEST_PAUSE_SECONDS);
      onTrouble?.(error);
      continue;
    }
    if (show(answer)) return answer;
    pause = seconds;
  }
}
