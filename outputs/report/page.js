// Fills the page from its data.

const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const named = (curves, ...names) => curves.filter((curve) => names.includes(curve.name));
const isEverNonzero = (curve) => curve.y.some((value) => value !== 0);

const isHeat = data.lastStage === "heat";
const isSolid = named(data.census, "area").length > 0;

const timeCursors = [];
function addTimeChart(section, title, curves) {
  if (curves.length > 0 && curves[0].x.length > 0) timeCursors.push(addLineChart(section, title, curves));
}

function showEnergy() {
  const [initial, external, thermal] = named(data.energy, "initial", "external", "thermal");
  const held = data.energy.filter((curve) => ![initial, external, thermal].includes(curve) && curve.name !== "error");
  const terms = [...held, initial, external, thermal];
  addTimeChart(byId("energy"), "Energy", terms.filter((curve) => curve.name === "strain" || isEverNonzero(curve)));
  addTimeChart(byId("energy"), "Error, as a fraction of the energy put in", named(data.energy, "error"));
}

function showLoads() {
  for (const {against, curve} of data.loads) {
    addLineChart(byId("loads"), `${curve.name}: load against ${against}`, [curve], {xLabel: against});
  }
}

function showCracksAndFragments() {
  const section = byId("fragments");
  if (named(data.census, "inserted").some(isEverNonzero)) {
    addTimeChart(section, "Cohesive elements and fragments", named(data.census, "inserted", "broken", "fragments"));
    addTimeChart(section, "Length of broken facets", named(data.census, "length"));
    addTimeChart(section, "Area of broken facets", named(data.census, "area"));
    addTimeChart(section, "Broken facets, tensile and shear", data.modes.filter((curve) => curve.x.length > 0));
    addTimeChart(section, "Speed of the longest crack", [data.speed]);
  }
  const sizes = data.sizes;
  if (sizes.reduce((count, size) => count + size.count, 0) < 2) return;
  const xLabel = `diameter of the equal ${isSolid ? "sphere" : "circle"}`;
  addHistogram(section, "Fragments by size", sizes, xLabel);
  const x = [sizes[0].from, ...sizes.map((size) => size.to)];
  addLineChart(section, "Fraction up to a size", [
    {name: "by mass", x, y: [0, ...sizes.map((size) => size.massPassing)]},
    {name: "by count", x, y: [0, ...sizes.map((size) => size.countPassing)]},
  ], {xLabel, logX: true});
}

// A column such as "tip.ux" goes on the chart of tip's displacement.
function showNamedColumns() {
  const quantities = [[/^f[xyz]$/, "force on the body"], [/^u[xyz]$/, "displacement"], [/^v[xyz]$/, "velocity"],
                      [/^s[xyz]{2}$/, "stress"], [/^temperature$/, "temperature"], [/^(opening|slip)$/, "gauge"],
                      [/^heat_flow$/, "heat flow into the body"]];
  const charts = new Map();
  for (const curve of data.named) {
    const dot = curve.name.lastIndexOf(".");
    const quantity = dot >= 0 && quantities.find(([ending]) => ending.test(curve.name.slice(dot + 1)))?.[1];
    const title = quantity ? `${curve.name.slice(0, dot)}: ${quantity}` : curve.name;
    charts.set(title, [...(charts.get(title) ?? []), curve]);
  }
  if (data.energy[0].x.length === 1) {
    showValues(byId("named"));
    return;
  }
  for (const [title, curves] of charts) addTimeChart(byId("named"), title, curves);
}

// One row of history makes no chart.
function showValues(section) {
  const list = section.appendChild(document.createElement("dl"));
  for (const {name, y} of data.named.filter((curve) => !/\.v[xyz]$/.test(curve.name))) {
    const item = list.appendChild(document.createElement("div"));
    item.appendChild(document.createElement("dt")).textContent = name;
    item.appendChild(document.createElement("dd")).textContent = formatNumber(y[0], 6);
    section.hidden = false;
  }
}

function nameSections() {
  byId("picture-title").textContent = isHeat ? "Temperature" : "Stress in equilibrium";
  byId("picture").alt = byId("picture-title").textContent;
  byId("player").querySelector("h2").textContent = isHeat ? "Temperature over time" : "The body in equilibrium";
  if (!isHeat) return;
  byId("line-key").style.display = "none";
  byId("named").querySelector("h2").textContent = "Heat flows and probes";
}

if (data.lastStage === "time") {
  showLoads();
  showEnergy();
  showCracksAndFragments();
} else {
  nameSections();
}
showNamedColumns();
if (data.previews.length > (isHeat ? 1 : 0)) {
  startPlayer(byId("player"), data, (time) => timeCursors.forEach((moveTo) => moveTo(time)));
}
