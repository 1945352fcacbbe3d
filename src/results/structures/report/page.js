// Fills the page from its data.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const rowsOf = (flat, width) => Array.from({length: flat.length / width}, (_, k) => flat.slice(k * width, (k + 1) * width));

const vertices = rowsOf(data.vertices, 6).map((row) => ({place: row.slice(0, 3), move: row.slice(3)}));
const distanceMoved = (vertex) => Math.hypot(...vertices[vertex].move);
const cells = [
  ...rowsOf(data.segments, 7).map(([from, to, slack, axial, shear, moment, torsion]) =>
      ({corners: [from, to], slack, axial, shear, moment, torsion})),
  ...rowsOf(data.triangles, 5).map(([a, b, c, first, second]) => ({corners: [a, b, c], first, second})),
];
for (const cell of cells) cell.displacement = Math.max(...cell.corners.map(distanceMoved));

const QUANTITIES = {moment: "bending moment", first: "larger membrane stress", second: "smaller membrane stress",
                    axial: "axial force", shear: "shear force", torsion: "torsion", displacement: "displacement"};

// The palette's middle is pale, and thin lines need more ink than faces do.
function paletteColor(fraction, ink = 1) {
  const at = Math.min(Math.max(fraction, 0), 1) * (data.palette.length - 1);
  const [below, above] = [data.palette[Math.floor(at)], data.palette[Math.ceil(at)]];
  return `rgb(${below.map((part, k) => Math.round(ink * (part + (at % 1) * (above[k] - part))))})`;
}

// Large displacements are drawn true unless they would not show. Others get a round factor.
function usualMagnification() {
  const size = Math.hypot(...[0, 1, 2].map((axis) => {
    const [low, high] = finiteRange(vertices.map(({place}) => place[axis]));
    return high - low;
  }));
  const factor = 0.05 * size / finiteRange(cells.map((cell) => cell.displacement))[1];
  return !Number.isFinite(factor) || factor < (data.large ? 10 : 1) ? 1 : Number(factor.toPrecision(1));
}

function showShape(section) {
  const [canvas, select, slider, output] = ["canvas", "select", "input", "output"].map((tag) => section.querySelector(tag));
  for (const [key, name] of Object.entries(QUANTITIES)) {
    if (key === "displacement" || cells.some((cell) => cell[key])) addChild(select, "option", {value: key}, name);
  }
  // A found form has the same stress all over.
  if (data.formFound) select.value = "displacement";
  if (data.stride > 1) section.querySelector(".note").append(` One member in ${data.stride} is drawn.`);
  section.querySelector(".scale i").style.background =
      `linear-gradient(to right, ${data.palette.map((color) => `rgb(${color})`)})`;
  const view = firstView(vertices);
  const usual = usualMagnification();
  function draw() {
    const key = select.value;
    const [low, high] = finiteRange(cells.map((cell) => cell[key]));
    byId("scale-low").textContent = formatNumber(Math.abs(low) < 1e-9 * Math.abs(high) ? 0 : low);
    byId("scale-high").textContent = formatNumber(high);
    output.textContent = `magnified \u00d7 ${formatNumber(usual * slider.value, 3)}`;
    drawStructure(canvas, {vertices, cells, supports: data.supports}, view, usual * slider.value, (cell) => {
      const isFace = cell.corners.length === 3;
      if (!Number.isFinite(cell[key])) return isFace ? "#eef1f5" : "#5d6878";
      return paletteColor(high > low ? (cell[key] - low) / (high - low) : 1, isFace ? 1 : 0.85);
    });
  }
  let pending = 0;
  const redraw = () => {
    cancelAnimationFrame(pending);
    pending = requestAnimationFrame(draw);
  };
  canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
  canvas.onpointermove = (event) => {
    if (!canvas.hasPointerCapture(event.pointerId)) return;
    view.turn -= event.movementX / 150;
    view.tilt = Math.min(Math.max(view.tilt + event.movementY / 150, -Math.PI / 2), Math.PI / 2);
    redraw();
  };
  select.onchange = slider.oninput = window.onresize = redraw;
  section.hidden = false;
  draw();
}

showShape(byId("shape"));
if (data.iterations.length > 2) {
  addLineChart(byId("convergence"), "Forces out of balance, as a fraction of the loads and reactions",
               [{name: "power of ten", x: data.iterations, y: data.residuals.map(Math.log10)}], {xLabel: "iteration"});
  if (data.formFound) addChild(byId("convergence"), "p", {class: "note"}, "It jumps at each update of the form.");
}
