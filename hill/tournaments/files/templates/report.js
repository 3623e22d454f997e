"use strict";

const findable = [...document.querySelectorAll("[data-findable]")].map((element) => [
  element,
  (element.querySelector("summary") ?? element).textContent.toLowerCase(),
]);
document.getElementById("find").addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const [element, text] of findable) element.hidden = !text.includes(wanted);
});

function showDuels(section) {
  const { entrants, scores, top } = JSON.parse(document.getElementById("duel-data").textContent);
  const text = atob(scores);
  const table = new Uint16Array(new Uint8Array(text.length).map((_, at) => text.charCodeAt(at)).buffer);
  const size = entrants.length;
  const score = (row, column) => table[row * size + column];
  const [canvas, select, output] = ["canvas", "select", "output"].map((tag) => section.querySelector(tag));

  function paint() {
    const [level, ahead, behind] = [[244, 242, 234], [15, 122, 110], [200, 72, 44]];
    const image = new ImageData(size, size);
    for (let cell = 0; cell < size * size; cell++) {
      const [row, column] = [Math.floor(cell / size), cell % size];
      const lead = (score(row, column) - score(column, row)) / top;
      const far = lead > 0 ? ahead : behind;
      for (let channel = 0; channel < 3; channel++) {
        image.data[4 * cell + channel] = level[channel] + (far[channel] - level[channel]) * Math.abs(lead);
      }
      image.data[4 * cell + 3] = row === column ? 0 : 255;
    }
    canvas.width = canvas.height = size;
    canvas.getContext("2d").putImageData(image, 0, 0);
  }

  function list(id, row, columns) {
    const items = columns.map((column) => {
      const [item, name, figure] = ["li", "span", "b"].map((tag) => document.createElement(tag));
      name.textContent = entrants[column];
      figure.textContent = score(row, column);
      item.append(name, figure);
      return item;
    });
    document.getElementById(id).replaceChildren(...items);
  }

  function choose(row) {
    select.selectedIndex = row;
    const rivals = [...entrants.keys()].filter((column) => column !== row);
    rivals.sort((a, b) => score(row, b) - score(row, a));
    const shown = Math.min(10, rivals.length >> 1) || 1;
    list("best", row, rivals.slice(0, shown));
    list("worst", row, rivals.slice(-shown).reverse());
  }

  function cellAt({ offsetX, offsetY }) {
    const index = (offset) => Math.max(0, Math.min(size - 1, Math.floor((offset / canvas.clientWidth) * size)));
    return [index(offsetY), index(offsetX)];
  }

  select.append(...entrants.map((entrant) => new Option(entrant)));
  select.addEventListener("change", () => choose(select.selectedIndex));
  canvas.addEventListener("click", (event) => choose(cellAt(event)[0]));
  canvas.addEventListener("mousemove", (event) => {
    const [row, column] = cellAt(event);
    const result = `${score(row, column)} : ${score(column, row)}`;
    output.textContent = row === column ? "" : `${entrants[row]} ${result} ${entrants[column]}`;
  });
  paint();
  choose(0);
}

const duels = document.getElementById("duels");
if (duels) showDuels(duels);
