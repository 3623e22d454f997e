// The pages of hosted tournaments: countdowns, parts that refresh themselves, filters and the time zone.

const clocks = new WeakMap();

function spell(seconds) {
  if (seconds <= 0) return "time is up";
  const days = Math.floor(seconds / 86400);
  const clock = new Date(seconds * 1000).toISOString().slice(11, 19);
  return days ? `${days} d ${clock}` : clock;
}

/** Only the time that has passed is taken from this computer's clock, which may be wrong. */
function tick() {
  for (const place of document.querySelectorAll("[data-seconds-left]")) {
    const { secondsLeft } = place.dataset;
    if (clocks.get(place)?.secondsLeft !== secondsLeft) clocks.set(place, { secondsLeft, end: Date.now() + secondsLeft * 1000 });
    place.textContent = spell(Math.floor((clocks.get(place).end - Date.now()) / 1000));
  }
}

/** Links and forms are the same only if they lead to the same place, so a key press never does something else. */
function isSame(old, fresh) {
  return old.nodeName === fresh.nodeName && ["href", "action", "id"].every((name) => old.getAttribute?.(name) === fresh.getAttribute?.(name));
}

/** Makes `old` look like `fresh` and keeps what nodes it can, and with them the focus and what was chosen or opened. */
function update(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  news.forEach((child, at) => {
    if (!olds[at]) old.append(child);
    else if (isSame(olds[at], child)) update(olds[at], child);
    else olds[at].replaceWith(child);
  });
  for (const extra of olds.slice(news.length)) extra.remove();
}

/** If the focused control had to be replaced, as when a notice appears above it, focus its successor. */
function refocus(part, focused) {
  if (focused.isConnected) return;
  const isSuccessor = (each) => isSame(each, focused) && each.textContent === focused.textContent;
  [...part.querySelectorAll(focused.localName)].find(isSuccessor)?.focus({ preventScroll: true });
}

/** Updates a part from its namesake in a fresh copy of the page, for as long as that asks for it. */
async function refresh(part) {
  while (part.dataset.refresh) {
    await new Promise((resume) => setTimeout(resume, part.dataset.refresh * 1000));
    if (document.hidden || (!getSelection().isCollapsed && getSelection().containsNode(part, true))) continue;
    const response = await fetch(location.href).catch(() => null);
    if (response?.status === 404) return;
    const text = response?.ok ? await response.text().catch(() => "") : "";
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(part.id);
    if (!fresh) continue;
    if (fresh.dataset.owner !== part.dataset.owner) return; // someone else has signed in on this computer
    const focused = document.activeElement;
    update(part, fresh);
    refocus(part, focused);
    tick();
  }
}

for (const box of document.querySelectorAll("[data-filter]")) {
  box.addEventListener("input", () => {
    const wanted = box.value.trim().toLowerCase();
    for (const row of document.querySelectorAll(box.dataset.filter)) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
}

for (const button of document.querySelectorAll("[data-tick]")) {
  button.addEventListener("click", () => button.form.querySelectorAll(button.dataset.tick).forEach((box) => (box.checked = true)));
}

// Own rules take the place of those that the page came with, unless the teacher has been choosing among them.
for (const source of document.querySelectorAll("[name=option_file], [name=options]")) {
  source.addEventListener("input", () => {
    if (source.form.dataset.hasChosen) return;
    for (const box of source.form.elements.rules) box.checked = false;
    source.form.dataset.hasChosen = "yes";
  });
}
for (const box of document.querySelectorAll(".choices [name=rules]")) {
  box.addEventListener("change", () => (box.form.dataset.hasChosen = "yes"));
}

const zones = document.querySelector("select[data-guess]");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === ownZone)) zones.value = ownZone;

document.querySelectorAll("[data-refresh]").forEach(refresh);
tick();
setInterval(tick, 250);
