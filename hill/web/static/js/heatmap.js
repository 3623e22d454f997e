// Makes a heat map one stop for the Tab key, and lets the arrow keys move between its links.

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The next link in a direction. It passes over cells that have none, such as the diagonal. */
function linkBeyond(body, cell, [down, right]) {
  let [row, column] = [cell.parentElement.sectionRowIndex, cell.cellIndex];
  while ((cell = body.rows[(row += down)]?.cells[(column += right)])) {
    if (cell.querySelector("a")) return cell.querySelector("a");
  }
  return null;
}

for (const body of document.querySelectorAll(".heatmap tbody")) {
  let stop = body.querySelector("a");
  for (const link of body.querySelectorAll("a")) link.tabIndex = link === stop ? 0 : -1;
  body.addEventListener("focusin", ({ target }) => {
    stop.tabIndex = -1;
    stop = target;
    stop.tabIndex = 0;
  });
  body.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const link = linkBeyond(body, event.target.closest("td, th"), STEPS[event.key]);
    link?.focus({ preventScroll: true });
    link?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}
