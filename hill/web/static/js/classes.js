// The pages of hosted tournaments: countdowns, parts that refresh themselves, filters and two form aids.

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
    if (!clocks.has(place)) clocks.set(place, Date.now() + place.dataset.secondsLeft * 1000);
    place.textContent = spell(Math.floor((clocks.get(place) - Date.now()) / 1000));
  }
}

/** Replaces a part by its namesake in a fresh copy of the page, for as long as that asks for it. */
async function refresh(part) {
  while (part.dataset.refresh) {
    await new Promise((resume) => setTimeout(resume, part.dataset.refresh * 1000));
    if (document.hidden || (!getSelection().isCollapsed && getSelection().containsNode(part, true))) continue;
    const response = await fetch(location.href).catch(() => null);
    if (response?.status === 404) return;
    const text = response?.ok ? await response.text().catch(() => "") : "";
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById(part.id);
    if (!fresh) continue;
    part.replaceWith((part = fresh));
    tick();
  }
}

for (const box of document.querySelectorAll("[data-filter]")) {
  box.addEventListener("input", () => {
    const wanted = box.value.trim().toLowerCase();
    for (const row of document.querySelectorAll(box.dataset.filter)) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
}

const zones = document.querySelector("select[data-guess]");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some((option) => option.value === ownZone)) zones.value = ownZone;

document.querySelector("[data-rules-for-editor]")?.addEventListener("change", ({ target }) => {
  const { dataset } = target.form.querySelector("[data-editor]");
  dataset.checkUrl = `${dataset.checkUrl.split("?")[0]}?${new URLSearchParams({ rules: target.value })}`;
});

document.querySelectorAll("[data-refresh]").forEach(refresh);
tick();
setInterval(tick, 250);
