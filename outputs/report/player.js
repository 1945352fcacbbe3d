// The slider through the previews, and the switches of what it shows.

// One scale for all frames. It lets the most extreme quarter of them saturate, or a burst would wash out the rest.
function sharedScale(ranges) {
  const loaded = ranges.filter((range) => range && range[1] > range[0]);
  if (loaded.length === 0) return [0, 0];
  const upperQuartile = (values) => values.sort((a, b) => a - b)[Math.floor(0.75 * values.length)];
  return [-upperQuartile(loaded.map(([low]) => -low)), upperQuartile(loaded.map(([, high]) => high))];
}

// One view for all frames. It leaves out those of a body that has blown up, or the rest would be a dot.
function sharedScene(scenes) {
  const size = ([left, bottom, right, top]) => Math.max(right - left, top - bottom);
  const usual = scenes.map(size).sort((a, b) => a - b)[Math.floor((scenes.length - 1) / 2)];
  const kept = scenes.filter((scene) => size(scene) <= 10 * usual);
  return [Math.min, Math.min, Math.max, Math.max].map((extreme, side) => extreme(...kept.map((scene) => scene[side])));
}

function loadImage(picture) {
  return new Promise((resolve, reject) => {
    picture.image = Object.assign(new Image(), {onload: resolve, onerror: reject});
    picture.image.src = `data:image/png;base64,${picture.png}`;
  });
}

// A row of buttons of which one is pressed. Returns a function that gives its name.
function addSwitch(group, names, onChange) {
  let chosen = names[0];
  const buttons = names.map((name) => addChild(group, "button", {"aria-pressed": name === chosen}, name));
  for (const button of buttons) {
    button.onclick = () => {
      chosen = button.textContent;
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      onChange();
    };
  }
  group.hidden = names.length < 2;
  return () => chosen;
}

function fillKeys(find, previews, palette) {
  const addLine = (color, name) => addLegendEntry(find("#line-key"), "span", color, name);
  addLine(cssColor(palette.crack), "broken");
  const isPlane = !previews[0].axes;
  if (isPlane) addLine(cssColor(palette.crack, 0.35), "damaged");
  addLine(cssColor(palette.notch), "notch");
  if (isPlane) addLine(cssColor(palette.overlap), "overlap").className = "area";
  if (previews.some((preview) => preview.obstacles)) addLine(cssColor(palette.obstacle), "obstacle").className = "area";
  const materials = Math.max(...previews.map((preview) => preview.materials ?? 0));
  const colors = palette.pieces.length;
  palette.pieces.slice(0, materials).forEach((color, index) => {
    const name = index + colors < materials ? `${index}, ${index + colors}, \u2026` : String(index);
    addLegendEntry(find("#material-key"), "span", cssColor(color), name);
  });
}

function showColorBar(find, coloring, scale) {
  find("#quantity").textContent = coloring.quantity;
  find("#material-key").hidden = coloring.quantity !== "material";
  find(".scale").hidden = find("#own-scale").hidden = !coloring.range;
  if (!coloring.range) return;
  const [low, high] = scale;
  const stops = Array.from({length: 33}, (_, k) => cssColor(coloring.color(low + (high - low) * k / 32, scale)));
  const digits = 3 + (high > low ? Math.floor(Math.log10(Math.max(-low, high, high - low) / (high - low))) : 0);
  find(".scale i").style.background = `linear-gradient(to right,${stops})`;
  find("#scale-low").textContent = formatNumber(low, digits);
  find("#scale-high").textContent = formatNumber(high, digits);
}

function pictureNotes(picture, stretch) {
  const notes = [];
  const times = Math.max(stretch, 1 / stretch);
  if (times > 1.01) notes.push(`The picture stretches ${stretch > 1 ? "y" : "x"} ${formatNumber(times, 3)} times.`);
  if (picture.unseen > 0) notes.push(`${formatNumber(100 * picture.unseen, 2)}% of the body is out of view.`);
  return notes;
}

function wirePlayButton(button, slider, show) {
  const last = Number(slider.max);
  let timer = null;
  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }
  function advance() {
    slider.value = (slider.valueAsNumber + 1) % (last + 1);
    show();
    if (slider.valueAsNumber === last) pause();
  }
  function play() {
    button.textContent = "Pause";
    timer = setInterval(advance, 140);
    advance();
  }
  button.onclick = () => (timer === null ? play() : pause());
  slider.oninput = () => {
    pause();
    show();
  };
}

// `onTime` hears the time of each frame that is shown.
async function startPlayer(section, {previews, palette, lastStage}, onTime) {
  const find = (selector) => section.querySelector(selector);
  const [slider, follow, ownScale] = [find("[type=range]"), find("#follow input"), find("#own-scale input")];
  slider.max = previews.length - 1;
  slider.value = slider.max;
  slider.parentElement.hidden = previews.length === 1 && lastStage !== "time";
  ownScale.disabled = slider.disabled = find("#play").disabled = previews.length === 1;
  fillKeys(find, previews, palette);
  const pictures = previews.flatMap(({undeformed, deformed}) => [undeformed, deformed]).filter(Boolean);
  await Promise.all(pictures.map(loadImage));

  const scenes = previews.map((preview) => preview.scene).filter(Boolean);
  const moves = scenes.length > 0;
  const steadyScene = moves && sharedScene(scenes);
  // The previews of earlier releases have no box, but they show the same one.
  const knownBox = previews.find((preview) => preview.undeformed.box)?.undeformed.box;
  const {image, layers} = previews[0].undeformed;
  const restBox = knownBox ?? [0, 0, image.width, image.height / layers];
  const all = colorings(palette);
  const fields = {heat: ["temperature"], static: ["stress", "fragments", "materials"],
                  time: moves ? ["stress", "fragments", "materials", "speed"] : ["stress"]}[lastStage];
  if (previews.every((preview) => preview.plasticStrain)) fields.push("plastic strain");
  const field = addSwitch(find("#color-by"), fields, show);
  const shape = addSwitch(find("#shape"), moves ? ["deformed", "undeformed"] : ["undeformed"], show);

  function show() {
    const preview = previews[slider.valueAsNumber];
    const isDeformed = shape() === "deformed";
    const isOld = moves && !preview.scene;
    const picture = (isDeformed && preview.deformed) || preview.undeformed;
    const coloring = all[isOld ? "stress" : field()];
    const scale = ownScale.checked ? preview[coloring.range] : sharedScale(previews.map((one) => one[coloring.range]));
    const steadyBox = isDeformed ? steadyScene : restBox;
    const stretch = paintScene(find("canvas"), {
      body: colorPicture(picture, coloring.layer, levelColors(coloring, preview, scale, palette), palette),
      bodyBox: picture.box ?? restBox,
      box: (isDeformed && follow.checked && preview.scene) || steadyBox,
      steadyBox,
      obstacles: (isDeformed && preview.obstacles) || [],
      axes: preview.axes,
      hasLengths: Boolean(knownBox),
    }, palette);
    const notes = pictureNotes(picture, stretch);
    if (isOld) notes.unshift("An earlier release drew this frame, and kept only its undeformed stress.");
    else if (isDeformed) notes.unshift("Displacements are true to scale.");
    find("#player-note").textContent = notes.join(" ");
    find("#follow").hidden = !isDeformed || previews.length === 1;
    find("output").textContent = `t = ${formatNumber(preview.time)}`;
    showColorBar(find, coloring, scale);
    onTime(preview.time);
  }

  wirePlayButton(find("#play"), slider, show);
  ownScale.onchange = follow.onchange = show;
  addEventListener("resize", show);
  section.hidden = false;
  show();
}
