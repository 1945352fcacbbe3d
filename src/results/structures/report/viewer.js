// Draws a structure in parallel projection, far members first.

const dot3 = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

// The screen's right, up and outward directions.
function viewAxes({turn, tilt}) {
  const [c, s, ct, st] = [Math.cos(turn), Math.sin(turn), Math.cos(tilt), Math.sin(tilt)];
  return [[c, s, 0], [-s * st, c * st, ct], [s * ct, -c * ct, st]];
}

// A plane structure is seen face on, and any other from above one corner.
function firstView(vertices) {
  const spans = [0, 1, 2].map((axis) => {
    const [low, high] = finiteRange(vertices.flatMap(({place, move}) => [place[axis], place[axis] + move[axis]]));
    return high - low;
  });
  const isFlat = (axis) => spans[axis] <= 1e-9 * Math.max(...spans);
  if (isFlat(2)) return {turn: 0, tilt: Math.PI / 2};
  if (isFlat(1)) return {turn: 0, tilt: 0};
  return isFlat(0) ? {turn: Math.PI / 2, tilt: 0} : {turn: 0.45, tilt: 0.4};
}

// Each vertex on the canvas, as given and as displaced, scaled so that both fit.
function project(vertices, axes, magnification, {width, height}, margin) {
  const given = vertices.map(({place}) => axes.map((axis) => dot3(axis, place)));
  const moved = vertices.map(({move}, k) => axes.map((axis, i) => given[k][i] + magnification * dot3(axis, move)));
  const [[left, right], [bottom, top]] = [0, 1].map((i) => finiteRange([...given, ...moved].map((point) => point[i])));
  const scale = Math.min((width - 2 * margin) / (right - left), (height - 2 * margin) / (top - bottom));
  const toCanvas = ([x, y, depth]) =>
      [width / 2 + scale * (x - (left + right) / 2), height / 2 - scale * (y - (bottom + top) / 2), depth];
  return {given: given.map(toCanvas), moved: moved.map(toCanvas)};
}

function drawCompass(context, axes, pixel) {
  const [x, y, length] = [36 * pixel, context.canvas.height - 36 * pixel, 24 * pixel];
  Object.assign(context, {strokeStyle: "#5d6878", fillStyle: "#5d6878", lineWidth: pixel, textAlign: "center",
                          textBaseline: "middle", font: `${12 * pixel}px sans-serif`});
  [..."xyz"].forEach((name, k) => {
    const [across, up] = [axes[0][k], axes[1][k]];
    const size = Math.hypot(across, up);
    if (size < 0.15) return;
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(x + length * across, y - length * up);
    context.stroke();
    context.fillText(name, x + (length + 7 * pixel / size) * across, y - (length + 7 * pixel / size) * up);
  });
}

// Cells are {corners, slack}, with two corners or three.
function drawStructure(canvas, {vertices, cells, supports}, view, magnification, colorOf) {
  const pixel = window.devicePixelRatio || 1;
  [canvas.width, canvas.height] = [canvas.clientWidth * pixel, canvas.clientHeight * pixel];
  const context = canvas.getContext("2d");
  const axes = viewAxes(view);
  const {given, moved} = project(vertices, axes, magnification, canvas, 16 * pixel);
  const trace = (points, {corners}) => {
    corners.forEach((corner, k) => context[k === 0 ? "moveTo" : "lineTo"](points[corner][0], points[corner][1]));
    if (corners.length === 3) context.lineTo(points[corners[0]][0], points[corners[0]][1]);
  };
  Object.assign(context, {lineCap: "round", lineJoin: "round", strokeStyle: "#d5dae2", lineWidth: 0.8 * pixel});
  for (const cell of cells) {
    context.beginPath();
    trace(given, cell);
    context.stroke();
  }

  const depthOf = ({corners}) => corners.reduce((sum, corner) => sum + moved[corner][2], 0) / corners.length;
  const weight = Math.min(3.5, Math.max(0.8, 120 / Math.sqrt(cells.length)));
  for (const [, cell] of cells.map((each) => [depthOf(each), each]).sort((a, b) => a[0] - b[0])) {
    const isFace = cell.corners.length === 3;
    context.beginPath();
    trace(moved, cell);
    context.fillStyle = colorOf(cell);
    if (isFace) context.fill();
    context.strokeStyle = isFace ? "#1c243040" : colorOf(cell);
    context.lineWidth = pixel * (isFace ? weight / 5 : cell.slack ? 1.2 : weight);
    context.setLineDash(cell.slack ? [3 * pixel, 4 * pixel] : []);
    context.stroke();
  }
  context.setLineDash([]);
  context.fillStyle = "#1c2430";
  const half = pixel * (supports.length > 40 ? 2 : 4);
  for (const vertex of supports) context.fillRect(moved[vertex][0] - half, moved[vertex][1] - half, 2 * half, 2 * half);
  drawCompass(context, axes, pixel);
}
