// Draws a replay's list of events and its timeline.
"use strict";

function jumpButton(className, step, ...children) {
  const button = element("button", className, ...children);
  button.dataset.jump = step;
  return button;
}

function turningPointText({ cause, text }, side) {
  return [element("b", "", `◆ ${cause[0].toUpperCase()}${cause.slice(1)}: `), ...named(seenBy(side, text))];
}

function endingLines(replay, side) {
  const points = replay.turningPoints.map((point) => {
    const { scene, sentences } = replay.steps[point.step];
    const [title, outcome] = seenBy(side, scene) ?? [];
    const told = outcome ? [title.replace(/\.?$/, "."), outcome] : sentences.map((versions) => seenBy(side, versions)[0]);
    const details = element("small", "", ...named(`Step ${point.step}. ${point.cause === "forfeit" ? "" : told.join(" ")}`));
    return jumpButton("turning", point.step, ...turningPointText(point, side), details);
  });
  const heading = points.length ? "The turning points, where the chances changed most:" : "No single move changed the chances much.";
  return [
    element("p", "chapter", ...named(replay.places)),
    ...(replay.steps[0].chances.length ? [element("p", "", heading)] : []),
    ...points,
  ];
}

function historyItem(replay, number, side) {
  const step = replay.steps[number];
  const lines = step.isEnd ? endingLines(replay, side) : step.sentences.map((versions) => {
    const [text, emphasis] = seenBy(side, versions);
    return element("p", emphasis, ...named(text));
  });
  if (number === 0) lines.unshift(element("p", "", "The game begins. Press Play, or step through it."));
  if (step.turningPoint && !step.isEnd) lines.push(element("p", "turning", ...turningPointText(step.turningPoint, side)));
  return element("li", "", ...lines);
}

// The list has an item for each step so far. It scrolls as far down as keeps the start of the latest in view.
function drawHistory(replay, shown, side) {
  const list = byId("events");
  if (list.dataset.side !== String(side)) list.replaceChildren();
  list.dataset.side = side;
  list.querySelector(".new")?.classList.remove("new");
  for (let count = list.childElementCount; count > shown + 1; count--) list.lastChild.remove();
  for (let count = list.childElementCount; count <= shown; count++) list.append(historyItem(replay, count, side));
  list.lastChild.classList.add("new");
  list.scrollTop = list.lastChild.offsetTop;
}

// Draw each seat's chance of winning as a band, and mark the turning points.
// The timeline has room for `length` steps, and shows those up to `last`.
function drawTimeline(replay, last, length) {
  const steps = replay.steps.slice(0, last + 1);
  const bands = steps[0].chances.map((_, seat) => {
    const band = document.createElementNS(byId("chart").namespaceURI, "path");
    const tops = steps.map(({ chances }, x) => `L${x} ${100 - chances.slice(0, seat + 1).reduce((a, b) => a + b)}`);
    band.setAttribute("d", `M0 100${tops.join("")}V100z`);
    band.setAttribute("class", `seat-${seat}`);
    return band;
  });
  byId("chart").setAttribute("viewBox", `0 0 ${length} 100`);
  byId("chart").replaceChildren(...bands.reverse());
  byId("timeline").max = length;
  byId("markers").replaceChildren(...replay.turningPoints.filter(({ step }) => step <= last).map((point) => {
    const marker = jumpButton("marker", point.step, "◆");
    marker.title = marker.ariaLabel = `Turning point at step ${point.step}: ${point.cause}`;
    marker.style.left = `${(100 * point.step) / length}%`;
    return marker;
  }));
}
