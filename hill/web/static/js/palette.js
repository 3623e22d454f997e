// The colours of warriors and of lines in charts.

// After Okabe and Ito's set for colour-blind readers, with darker twins for a light page.
const ON_DARK = ["#ffa630", "#56b4e9", "#2fd0a0", "#e58fc0", "#f0e442", "#8c8cff", "#f2683c", "#c9d1db"];
const ON_LIGHT = ["#d47500", "#0072b2", "#008a65", "#b8548c", "#948a00", "#5a4fcf", "#b23a10", "#59636f"];
const GOLDEN_ANGLE = 137.5;

export function seriesColour(index, dark = true) {
  const lightness = (dark ? 56 : 28) + 9 * (index % 3);
  return (dark ? ON_DARK : ON_LIGHT)[index] ?? `hsl(${(index * GOLDEN_ANGLE) % 360} 70% ${lightness}%)`;
}
