// Line and bar charts in SVG. Names come from users, so text is only ever set through textContent.

const CURVE_COLORS = ["#2a6fb0", "#e07b1a", "#c9362b", "#2f9455", "#8659b5", "#8c5a44", "#d463a8", "#1aa3ad",
                      "#9a9a1e", "#6b7685", "#14284b", "#e3b505", "#7fc97f", "#9ecae1"];
const PLOT = {width: 540, height: 250, left: 62, right: 522, top: 12, bottom: 212};

function formatNumber(value, digits = 4) {
  if (!Number.isFinite(value)) return "n/a";
  const size = Math.abs(value);
  if (size < 1e6 && Number.isInteger(value)) return String(value);
  const rounded = Number(value.toPrecision(digits));
  return size >= 1e-3 && size < 1e6 ? String(rounded) : rounded.toExponential().replace("e+", "e");
}

function addChild(parent, tag, attributes = {}, text = "") {
  const child = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  child.textContent = text;
  return parent.appendChild(child);
}

function addLegendEntry(legend, tag, color, name) {
  const entry = addChild(legend, tag);
  addChild(entry, "i").style.background = color;
  addChild(entry, "span", {}, name);
  return entry;
}

function finiteRange(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values.filter(Number.isFinite)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return low <= high ? [low, high] : [0, 0];
}

// An axis from pixel `start` to pixel `end`, with round ticks. With `pad` it grows to end on ticks.
function linearAxis([low, high], start, end, {pad = false, whole = false} = {}) {
  [low, high] = [Math.max(low, -1e300), Math.min(high, 1e300)];
  if (!(high - low > 1e-300)) high = low + (Math.abs(low) || 1);
  const power = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = Math.max(power * [1, 2, 5, 10].find((factor) => (high - low) / (power * factor) < 6.01), whole ? 1 : 0);
  if (pad) [low, high] = [step * Math.floor(low / step + 1e-3), step * Math.ceil(high / step - 1e-3)];
  const first = Math.ceil(low / step - 1e-6);
  const count = Math.floor(high / step + 1e-6) - first + 1;
  return {
    ticks: Array.from({length: count}, (_, index) => Number(((first + index) * step).toPrecision(12))),
    toPixel: (value) => start + (end - start) * ((value - low) / (high - low)),
    toValue: (pixel) => low + (high - low) * ((pixel - start) / (end - start)),
  };
}

function logAxis([low, high], start, end) {
  const exponents = linearAxis([Math.log10(low / 1.05), Math.log10(high * 1.05)], start, end);
  const decades = Math.log10(high / low);
  let ticks = linearAxis([low / 1.05, high * 1.05], start, end).ticks;
  if (decades > 0.7) {
    const factors = decades > 2.5 ? [1] : [1, 2, 5];
    const powers = Array.from({length: Math.ceil(decades) + 2}, (_, k) => 10 ** (Math.floor(Math.log10(low)) + k));
    ticks = powers.flatMap((power) => factors.map((factor) => factor * power))
                .filter((tick) => tick >= low / 1.05 && tick <= high * 1.05);
  }
  return {
    ticks,
    toPixel: (value) => exponents.toPixel(Math.log10(value)),
    toValue: (pixel) => 10 ** exponents.toValue(pixel),
  };
}

// Small ticks share one power of ten, named in the label, so that they read 5, 10, 15 and not 5e-6, 1e-5, 1.5e-5.
function tickLabels(ticks) {
  const largest = Math.max(...ticks.map(Math.abs));
  const plain = !(largest > 0) || (largest >= 1e-2 && largest < 1e5);
  const exponent = plain ? 0 : 3 * Math.floor(Math.log10(largest) / 3 + 1e-9);
  return {labels: ticks.map((tick) => formatNumber(tick / 10 ** exponent)), unit: plain ? "" : `\u00d7 1e${exponent}`};
}

function drawAxes(svg, x, y, xLabel) {
  svg.replaceChildren();
  const [across, up] = [tickLabels(x.ticks), tickLabels(y.ticks)];
  y.ticks.forEach((tick, index) => {
    const at = y.toPixel(tick);
    addChild(svg, "line", {class: "rule", x1: PLOT.left, x2: PLOT.right, y1: at, y2: at});
    addChild(svg, "text", {x: PLOT.left - 7, y: at + 4, "text-anchor": "end"}, up.labels[index]);
  });
  x.ticks.forEach((tick, index) => {
    const at = x.toPixel(tick);
    addChild(svg, "line", {class: "rule", x1: at, x2: at, y1: PLOT.top, y2: PLOT.bottom + 4});
    addChild(svg, "text", {x: at, y: PLOT.bottom + 17, "text-anchor": "middle"}, across.labels[index]);
  });
  const [center, middle] = [(PLOT.left + PLOT.right) / 2, (PLOT.top + PLOT.bottom) / 2];
  addChild(svg, "text", {x: center, y: PLOT.height - 5, "text-anchor": "middle"}, `${xLabel} ${across.unit}`);
  addChild(svg, "text", {transform: `translate(12 ${middle}) rotate(-90)`, "text-anchor": "middle"}, up.unit);
}

function addFigure(section, title) {
  const figure = document.getElementById("chart").content.firstElementChild.cloneNode(true);
  figure.querySelector("figcaption").textContent = title;
  const svg = figure.querySelector("svg");
  svg.setAttribute("viewBox", `0 0 ${PLOT.width} ${PLOT.height}`);
  svg.setAttribute("aria-label", title);
  section.querySelector(".grid").append(figure);
  section.hidden = false;
  return {svg, legend: figure.querySelector(".legend")};
}

// A value that is not finite leaves a gap.
function curvePath(curve, x, y) {
  let path = "";
  let drawing = false;
  curve.x.forEach((at, index) => {
    const finite = Number.isFinite(at) && Number.isFinite(curve.y[index]);
    if (finite) {
      const point = `${x.toPixel(at).toFixed(1)} ${y.toPixel(curve.y[index]).toFixed(1)}`;
      path += drawing ? `L${point}` : `M${point}h0`;
    }
    drawing = finite;
  });
  return path;
}

function valueNear(curve, at) {
  let nearest = 0;
  curve.x.forEach((x, index) => {
    if (Math.abs(x - at) <= Math.abs(curve.x[nearest] - at)) nearest = index;
  });
  return curve.y[nearest];
}

// Curves are {name, x, y}. The legend shows their values under the pointer, and a click on it hides one.
// Returns a function that moves the chart's cursor to a given x.
function addLineChart(section, title, curves, {xLabel = "time", logX = false} = {}) {
  const {svg, legend} = addFigure(section, title);
  const x = (logX ? logAxis : linearAxis)(finiteRange(curves.flatMap((curve) => curve.x)), PLOT.left, PLOT.right);
  const lines = curves.map((curve, index) => {
    const color = CURVE_COLORS[index % CURVE_COLORS.length];
    const button = addLegendEntry(legend, "button", color, curve.name);
    const line = {curve, color, shown: true, reading: addChild(button, "output")};
    button.onclick = () => {
      line.shown = !line.shown;
      button.setAttribute("aria-pressed", line.shown);
      draw();
    };
    return line;
  });
  let cursor;
  let restingAt = finiteRange(curves[0].x)[1];

  function pointAt(at) {
    const pixel = Math.min(Math.max(x.toPixel(at), PLOT.left), PLOT.right);
    cursor.setAttribute("transform", `translate(${pixel} 0)`);
    for (const line of lines) line.reading.textContent = formatNumber(valueNear(line.curve, at));
  }
  function draw() {
    const shown = lines.filter((line) => line.shown);
    const values = [0, ...shown.flatMap((line) => line.curve.y)];
    const y = linearAxis(finiteRange(values), PLOT.bottom, PLOT.top, {pad: true, whole: values.every(Number.isInteger)});
    drawAxes(svg, x, y, xLabel);
    for (const line of shown) addChild(svg, "path", {class: "curve", stroke: line.color, d: curvePath(line.curve, x, y)});
    cursor = addChild(svg, "line", {class: "cursor", y1: PLOT.top, y2: PLOT.bottom});
    pointAt(restingAt);
  }
  svg.onpointermove = (event) => {
    const box = svg.getBoundingClientRect();
    pointAt(x.toValue(((event.clientX - box.left) / box.width) * PLOT.width));
  };
  svg.onpointerleave = () => pointAt(restingAt);
  draw();
  return (at) => pointAt(restingAt = at);
}

// Classes are {from, to, count}, in order, on a logarithmic axis.
function addHistogram(section, title, classes, xLabel) {
  const {svg} = addFigure(section, title);
  const x = logAxis([classes[0].from, classes.at(-1).to], PLOT.left, PLOT.right);
  const y = linearAxis([0, Math.max(...classes.map((size) => size.count))], PLOT.bottom, PLOT.top,
                       {pad: true, whole: true});
  drawAxes(svg, x, y, xLabel);
  for (const {from, to, count} of classes) {
    const width = Math.max(x.toPixel(to) - x.toPixel(from) - 1.5, 4);
    const top = y.toPixel(count);
    const bar = addChild(svg, "rect", {x: x.toPixel(from), y: top, width, height: PLOT.bottom - top, rx: 1.5,
                                       fill: CURVE_COLORS[0]});
    addChild(bar, "title", {}, `${count} from ${formatNumber(from)} to ${formatNumber(to)}`);
  }
}
