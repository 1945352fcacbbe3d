// Paints one preview. Preview in preview.hpp says what it holds. A box is [xmin, ymin, xmax, ymax].

const cssColor = (color, opacity = 1) => `rgba(${color.join(",")},${opacity})`;
const mixColors = (from, to, fraction) => from.map((value, channel) => value + fraction * (to[channel] - value));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function rampColor(stops, [low, high], value) {
  const place = (high > low ? clamp((value - low) / (high - low), 0, 1) : 0.5) * (stops.length - 1);
  const below = Math.min(Math.floor(place), stops.length - 2);
  return mixColors(stops[below], stops[below + 1], place - below);
}

// What the body can be colored by: its layer, and either a preview's `range` and the color of a value on a scale, or
// the color of a level.
function colorings(palette) {
  return {
    stress: {layer: 0, range: "shading", quantity: "largest principal stress",
             color: (value, [low, high]) =>
               rampColor(palette.stress, [Math.min(low, -high), Math.max(-low, high)], clamp(value, low, high))},
    fragments: {layer: 3, quantity: "a color for each fragment", color: (level) => palette.pieces[level % 16]},
    materials: {layer: 3, quantity: "material", color: (level) => palette.pieces[level >> 4]},
    speed: {layer: 2, range: "speed", quantity: "speed",
            color: (value, scale) => rampColor(palette.speed, [0, scale[1] || 1], value)},
    "plastic strain": {layer: 4, range: "plasticStrain", quantity: "equivalent plastic strain",
                       color: (value, scale) => rampColor(palette.speed, [0, scale[1] || 1], value)},
    temperature: {layer: 0, range: "shading", quantity: "temperature",
                  color: (value, scale) => rampColor(palette.stress, scale, value)},
  };
}

function levelColors(coloring, preview, scale, palette) {
  return Array.from({length: 256}, (_, level) => {
    if (!coloring.range) return coloring.color(level) ?? palette.notFinite;
    if (level === 255) return palette.notFinite;
    const [low, high, levels] = preview[coloring.range];
    return coloring.color(low + (high - low) * (level - 1) / (levels - 1), scale);
  });
}

// A canvas with the body in its colors, which is clear around it.
function colorPicture(picture, layer, colorOfLevel, palette) {
  const [width, height] = [picture.image.width, picture.image.height / picture.layers];
  const canvas = Object.assign(document.createElement("canvas"), {width, height});
  const context = canvas.getContext("2d", {willReadFrequently: true});
  const [inside, lines, levels] = [0, 1, layer].map((index) => {
    context.drawImage(picture.image, 0, -index * height);
    return context.getImageData(0, 0, width, height).data;
  });
  const painted = new ImageData(width, height);
  const pixels = painted.data;
  const up = 4 * width;
  for (let at = 0; at < pixels.length; at += 4) {
    const line = lines[at];
    const ink = line & palette.notchFlag ? palette.notch : palette.crack;
    let opacity = line % palette.overlapFlag / (picture.lineLevels ?? palette.lineLevels);
    let color = ink;
    if (inside[at]) {
      color = line & palette.overlapFlag ? palette.overlap : colorOfLevel[levels[at]];
      if (opacity > 0) color = mixColors(color, ink, opacity);
      opacity = 1;
    } else if (opacity === 0 && (inside[at - 4] || inside[at + 4] || inside[at - up] || inside[at + up])) {
      [color, opacity] = [palette.outline, 0.55];
    }
    for (let channel = 0; channel < 3; ++channel) pixels[at + channel] = color[channel];
    pixels[at + 3] = 255 * opacity;
  }
  context.putImageData(painted, 0, 0);
  return canvas;
}

// Pixels to a unit of length along x and y, for a box that is to fit `width` by `height`.
function fittingScale([left, bottom, right, top], width, height, thinnest) {
  const extent = [right - left, top - bottom];
  const shape = extent.map((side) => Math.max(side, thinnest * Math.max(...extent)));
  const zoom = Math.min(width / shape[0], height / shape[1]);
  return shape.map((side, axis) => zoom * side / extent[axis]);
}

function paintObstacle(context, [x, y, normalX, normalY, radius], view) {
  context.beginPath();
  if (radius > 0) {
    context.ellipse(...view.toPixels(x, y), radius * view.scale[0], radius * view.scale[1], 0, 0, 2 * Math.PI);
  } else {
    // A rectangle behind the wall's point that is nearest to the middle of the view.
    const gap = (view.center[0] - x) * normalX + (view.center[1] - y) * normalY;
    const size = (view.width + view.height) / Math.min(...view.scale) + Math.abs(gap);
    for (const [along, depth] of [[-size, gap], [size, gap], [size, gap + size], [-size, gap + size]]) {
      context.lineTo(...view.toPixels(view.center[0] + along * normalY - depth * normalX,
                                      view.center[1] - along * normalX - depth * normalY));
    }
  }
  context.fill();
}

function paintScaleBar(context, view, palette) {
  const most = 0.2 * view.width / view.scale[0];
  const decade = 10 ** Math.floor(Math.log10(most));
  const length = decade * ([5, 2].find((factor) => factor * decade <= most) ?? 1);
  const pixels = length * view.scale[0];
  Object.assign(context, {fillStyle: cssColor(palette.crack), font: "13px system-ui, sans-serif", textAlign: "right"});
  context.fillRect(view.width - pixels, view.height + 13, pixels, 4);
  context.fillText(`length ${formatNumber(length)}`, view.width - pixels - 8, view.height + 20);
}

// Where a solid's x, y and z point, in the lower left corner.
function paintAxes(context, axes, view, palette) {
  const [left, top, arm] = [30, view.height - 6, 26];
  const ink = cssColor(palette.crack);
  Object.assign(context, {fillStyle: ink, strokeStyle: ink, font: "13px system-ui, sans-serif", textAlign: "center"});
  axes.forEach(([x, y], axis) => {
    context.beginPath();
    context.moveTo(left, top);
    context.lineTo(left + arm * x, top - arm * y);
    context.stroke();
    const reach = arm + 9 / Math.hypot(x, y);
    context.fillText("xyz"[axis], left + reach * x, top - reach * y + 4);
  });
}

// The canvas takes its height from `steadyBox`, so that the page stays still, and shows `box`. Returns the scale of y
// over that of x.
function paintScene(canvas, {body, bodyBox, box, steadyBox, obstacles, axes, hasLengths}, palette) {
  const [mostHeight, scaleBarHeight] = [560, 26];
  canvas.style.width = "100%";
  const width = canvas.clientWidth || 800;
  const steadyScale = fittingScale(steadyBox, width, mostHeight, palette.thinnest);
  const height = Math.ceil(steadyScale[1] * (steadyBox[3] - steadyBox[1]));
  const scale = fittingScale(box, width, height, palette.thinnest);
  const center = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
  const toPixels = (x, y) => [width / 2 + (x - center[0]) * scale[0], height / 2 - (y - center[1]) * scale[1]];
  const view = {width, height, scale, center, toPixels};

  Object.assign(canvas, {width: width * devicePixelRatio, height: (height + scaleBarHeight) * devicePixelRatio});
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.fillStyle = cssColor(palette.obstacle);
  for (const obstacle of obstacles) paintObstacle(context, obstacle, view);
  const [[left, top], [right, bottom]] = [toPixels(bodyBox[0], bodyBox[3]), toPixels(bodyBox[2], bodyBox[1])];
  context.imageSmoothingQuality = "high";
  context.drawImage(body, left, top, right - left, bottom - top);
  context.clearRect(0, height, width, scaleBarHeight);
  if (hasLengths) paintScaleBar(context, view, palette);
  if (axes) paintAxes(context, axes, view, palette);
  return scale[1] / scale[0];
}
