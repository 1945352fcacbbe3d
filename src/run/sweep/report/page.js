// Each figure against one varied key. Runs that differ only in a seed form a group, which has a mean and a spread.

const {keys, figures} = JSON.parse(document.getElementById("data").textContent);
const MOST_DOTS = 3000;
const MOST_GROUPS = 200;

let runCount = 1;
for (const key of [...keys].reverse()) {
  key.stride = runCount;
  runCount *= key.values.length;
}
const varied = keys.filter((key) => key.values.length > 1);
const choice = (key, run) => Math.floor(run / key.stride) % key.values.length;
const shown = (value) => (typeof value === "number" ? formatNumber(value, 6) : value);
const describe = (someKeys, run) => someKeys.map((key) => `${key.name} = ${shown(key.values[choice(key, run)])}`).join(", ");

// Lists of the runs that agree in these keys.
function groupBy(someKeys, runs = Array.from({length: runCount}, (_, run) => run)) {
  const groups = new Map();
  for (const run of runs) {
    const id = someKeys.reduce((sum, key) => sum + key.stride * choice(key, run), 0);
    if (!groups.has(id)) groups.set(id, []);
    groups.get(id).push(run);
  }
  return [...groups.values()];
}

function statistics(figure, runs) {
  const values = runs.map((run) => figure.values[run]).filter(Number.isFinite);
  const mean = values[0] + values.reduce((sum, value) => sum + (value - values[0]), 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return {count: values.length, mean, deviation: values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : 0};
}

function spreadText({count, mean, deviation}) {
  return count > 1 ? `${formatNumber(mean)} \u00b1 ${formatNumber(deviation, 2)}` : formatNumber(mean);
}

// Numbers stand where they lie, and other values side by side.
function keyAxis(key) {
  const [start, end] = [PLOT.left + 18, PLOT.right - 18];
  if (!key.values.every(Number.isFinite)) {
    const toPixel = (index) => PLOT.left + ((index + 0.5) / key.values.length) * (PLOT.right - PLOT.left);
    return {ticks: [], place: toPixel, names: key.values.map(shown)};
  }
  const [low, high] = finiteRange(key.values);
  const axis = low > 0 && high >= 100 * low && key.values.length < 30
                   ? logAxis([low, high], start, end)
                   : linearAxis([low, high], start, end, {whole: key.values.every(Number.isInteger)});
  return {...axis, place: (index) => axis.toPixel(key.values[index])};
}

function addSpreadChart(section, figure, key) {
  const others = varied.filter((other) => other !== key && !other.isSeed);
  const series = groupBy(others).map((runs) => ({
    runs,
    points: groupBy([key], runs).map((group) => ({group, ...statistics(figure, group)})).filter((point) => point.count > 0),
  }));
  const reach = series.flatMap(({points}) => points.flatMap(({mean, deviation}) => [mean - deviation, mean + deviation]));
  let [low, high] = finiteRange([...figure.values, ...reach]);
  if (high - low < 1e-6 * Math.abs(high)) [low, high] = [low - 0.01 * Math.abs(low), high + 0.01 * Math.abs(high)];
  const whole = figure.values.every((value) => value === null || Number.isInteger(value));
  const [x, y] = [keyAxis(key), linearAxis([low, high], PLOT.bottom, PLOT.top, {pad: true, whole})];
  const {svg, legend} = addFigure(section, figure.name);
  drawAxes(svg, x, y, key.name);
  const room = Math.floor(76 / key.values.length);
  (room > 1 ? x.names ?? [] : []).forEach((name, index) => {
    const label = addChild(svg, "text", {x: x.place(index), y: PLOT.bottom + 17, "text-anchor": "middle"},
                           name.length > room ? `${name.slice(0, room - 1)}\u2026` : name);
    addChild(label, "title", {}, name);
  });

  series.forEach(({runs, points}, index) => {
    const color = CURVE_COLORS[index % CURVE_COLORS.length];
    const shift = (index - (series.length - 1) / 2) * Math.min(6, 24 / series.length);  // so that no bar hides another
    const at = (run) => x.place(choice(key, run)) + shift;
    const dot = (run, value, r, opacity, text) =>
      addChild(addChild(svg, "circle", {cx: at(run), cy: y.toPixel(value), r, fill: color, opacity}), "title", {}, text);
    const line = (d, extra = {}) => addChild(svg, "path", {class: "curve", stroke: color, d, ...extra});
    points.sort((a, b) => at(a.group[0]) - at(b.group[0]));
    if (key.isSeed && points.length > 0) {
      const {mean, deviation} = statistics(figure, runs);
      const [top, bottom] = [Math.max(y.toPixel(mean + deviation), PLOT.top), Math.min(y.toPixel(mean - deviation), PLOT.bottom)];
      addChild(svg, "rect", {x: PLOT.left, y: top, width: PLOT.right - PLOT.left, height: bottom - top, fill: color, opacity: 0.12});
      line(`M${PLOT.left} ${y.toPixel(mean)}H${PLOT.right}`);
    } else if (!x.names) {
      line(points.map(({group, mean}, k) => `${k > 0 ? "L" : "M"}${at(group[0])} ${y.toPixel(mean)}`).join(""));
    }
    for (const point of points) {
      const {group, count, mean, deviation} = point;
      for (const run of count > 1 && runCount <= MOST_DOTS ? group : []) {
        const value = figure.values[run];
        if (value !== null) dot(run, value, 2.2, 0.35, `${describe(varied, run)}: ${formatNumber(value)}`);
      }
      const [top, bottom] = [y.toPixel(mean + deviation), y.toPixel(mean - deviation)];
      if (count > 1) line(`M${at(group[0]) - 4} ${top}h8m-4 0V${bottom}m-4 0h8`);
      if (series.length * points.length <= MOST_DOTS)
        dot(group[0], mean, 3.2, 1, `${describe([key, ...others], group[0])}: ${spreadText(point)}`);
    }
    if (others.length > 0 && index < CURVE_COLORS.length) addLegendEntry(legend, "span", color, describe(others, runs[0]));
  });
}

function plotAgainst(key) {
  const section = document.getElementById("results");
  section.querySelector(".grid").replaceChildren();
  for (const figure of figures) addSpreadChart(section, figure, key);
  for (const button of section.querySelectorAll("button")) button.setAttribute("aria-pressed", button.textContent === key.name);
  document.getElementById("chart-note").textContent =
    key.isSeed ? "The line is the mean over the seeds, and the band reaches one standard deviation to each side."
    : varied.some((other) => other.isSeed) ? "Faint dots are runs. A bar reaches one standard deviation to each side of their mean over the seeds."
    : "Each dot is a run. Vary seed as well to see how much of a difference is chance.";
}

function tabulateSpread() {
  const groupKeys = varied.filter((key) => !key.isSeed);
  const groups = groupBy(groupKeys);
  if (groupKeys.length === varied.length || groups.length > MOST_GROUPS || figures.length === 0) return;
  const section = document.getElementById("spread");
  const addRow = (name, cells) => {
    const row = addChild(section.querySelector("table"), "tr");
    addChild(row, "th", {}, name);
    for (const cell of cells) addChild(row, "td", {}, cell);
  };
  for (const key of groupKeys) addRow(key.name, groups.map((runs) => shown(key.values[choice(key, runs[0])])));
  addRow("finished runs", groups.map((runs) => statistics(figures[0], runs).count));
  for (const figure of figures) addRow(figure.name, groups.map((runs) => spreadText(statistics(figure, runs))));
  section.hidden = false;
}

const axes = varied.length > 0 ? varied : keys;
for (const key of axes)
  addChild(document.querySelector("#results [role=group]"), "button", {}, key.name).onclick = () => plotAgainst(key);
plotAgainst(axes.find((key) => !key.isSeed) ?? axes[0]);
tabulateSpread();
