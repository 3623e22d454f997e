// Keeps what is typed, for as long as the same person uses the browser. Start at Draft.
//
// A session cookie names that person. The server deletes it when the browser changes hands: see hill/web/visitors.py.
// The texts are in localStorage, because after Back, Firefox's sessionStorage can hold an older value.

const COOKIE = "corehill-drafts";
// The site may live under a path. The server can delete the cookie only if it has that same path.
const SITE_PATH = new URL("../..", import.meta.url).pathname.replace(/(.)\/$/, "$1");
const PREFIX = `draft ${SITE_PATH} `;

const randomName = () => crypto.getRandomValues(new Uint32Array(4)).join("_");
const cookieValue = () => document.cookie.match(`(?:^|; )${COOKIE}=(\\w+)`)?.[1];

/** False if the browser refuses storage, or has no room. */
function succeeds(useStorage) {
  try {
    useStorage();
    return true;
  } catch {
    return false;
  }
}

/** A random name for whoever uses the browser now, or undefined if it refuses cookies. */
export function currentTypist() {
  if (!cookieValue()) document.cookie = `${COOKIE}=${randomName()}; path=${SITE_PATH}; samesite=lax`;
  return cookieValue();
}

let tab;
succeeds(() => (tab = sessionStorage.tab ??= randomName()));
const sentKey = () => `${PREFIX}${cookieValue()} sent ${tab}`;

/** Each tab has its own text. One that has none gets the last that was typed in any. */
export class Draft {
  #keys;
  #page;

  constructor(path, ...scope) {
    const typist = currentTypist();
    this.#page = `${PREFIX}${typist} ${path} `;
    const anyTab = this.#page + JSON.stringify(scope);
    this.#keys = typist && tab ? [`${anyTab} ${tab}`, anyTab] : [];
  }

  read() {
    return this.#keys.map((key) => localStorage.getItem(key)).find((text) => text !== null);
  }

  /** Whether it could be kept. */
  write(text) {
    this.forget(); // so that an older text cannot come back if this one does not fit
    return this.#keys.length > 0 && succeeds(() => this.#keys.forEach((key) => localStorage.setItem(key, text)));
  }

  forget() {
    this.#keys.forEach((key) => localStorage.removeItem(key));
  }

  /** Its form is on its way. If the server accepts it, the next page calls forgetSentDraft(). */
  markSent() {
    succeeds(() => localStorage.setItem(sentKey(), JSON.stringify({ page: this.#page, key: this.#keys[0] })));
  }
}

/** Drops the text that this tab sent last, from each draft of that page which holds it. Any other text stays. */
export function forgetSentDraft() {
  succeeds(() => {
    const { page, key } = JSON.parse(localStorage.getItem(sentKey())) ?? {};
    const sent = localStorage.getItem(key)?.trim();
    for (const [each, text] of Object.entries(localStorage)) {
      if (each.startsWith(page) && text.trim() === sent) localStorage.removeItem(each);
    }
    localStorage.removeItem(sentKey());
  });
}

function dropOthersDrafts() {
  const own = `${PREFIX}${cookieValue()} `;
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX) && !key.startsWith(own)) localStorage.removeItem(key);
  }
}

addEventListener("pageshow", () => succeeds(dropOthersDrafts));
