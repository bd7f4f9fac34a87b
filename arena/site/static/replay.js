// The replay viewer. arena/site/reel.py writes what it reads. All text is set as text, and never as HTML.
"use strict";

const byId = (id) => document.getElementById(id);
const reel = JSON.parse(byId("reel").textContent);
const text = (place) => reel.texts[place];
const frames = reel.frames.map(([toMove, move, beginsATurn, boards, events]) => (
  { toMove, move: text(move), beginsATurn, boards, events }
));
const LAST = frames.length - 1;
const FRAMES_TOLD = 40;
const COLOURS = ["red", "blue", "green", "yellow", "grey"];
const EMPHASES = ["", "chapter", "highlight"];

let shown = 0;
let side = null; // A seat, or null for each seat as it saw itself.
let timer = null;

// Drawing

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const colourOf = (name) => (COLOURS.includes(name) ? name : "");

function card(tile, badgeLabel) {
  const drawn = element("span", "card");
  drawn.setAttribute("role", "img");
  if (tile === null) {
    drawn.classList.add("back");
    drawn.title = "face down";
    return drawn;
  }
  const [face, rank, suit, colour, badge, badgeColour] = tile.slice(0, 6).map(text);
  const isFaded = tile[6];
  drawn.className = `card ${colourOf(colour)} ${isFaded ? "faded" : ""}`;
  drawn.title = face + (isFaded ? ", out of play" : badge && `, ${badgeLabel} ${badge}`);
  drawn.append(element("span", "rank", rank || face), element("span", "suit", rank && suit));
  if (badge) drawn.append(element("span", `badge ${colourOf(badgeColour)}`, badge));
  return drawn;
}

function row([label, badgeLabel, words, ...tiles]) {
  const title = text(badgeLabel) ? `${text(label)}, with ${text(badgeLabel)}` : text(label);
  const cards = tiles.map((tile) => card(reel.tiles[tile], text(badgeLabel)));
  const remark = text(words) || (cards.length ? "" : "none");
  const content = element("div", "cards", ...cards, element("span", "words", remark));
  return element("div", "row", element("div", "label", title), content);
}

function stateOf(seat) {
  if (shown < LAST) return frames[shown].toMove === seat ? "to move" : "";
  const fault = reel.faults.find(([faulted]) => faulted === seat);
  return fault ? `forfeits: ${fault[1]}` : "";
}

function drawTable() {
  const { boards } = frames[shown];
  document.querySelectorAll(".seat").forEach((section, seat) => {
    const [, ...seats] = boards[side ?? seat];
    section.querySelector(".rows").replaceChildren(...reel.seats[seats[seat]].map((place) => row(reel.rows[place])));
    section.querySelector(".state").textContent = stateOf(seat);
    section.classList.toggle("marked", stateOf(seat) !== "");
  });
  byId("caption").textContent = text(boards[side ?? 0][0]);
}

function drawChances() {
  reel.chances[shown]?.forEach((chance, seat) => {
    const bar = document.querySelectorAll("#chances progress")[seat];
    bar.value = chance;
    bar.nextElementSibling.textContent = `${chance}%`;
  });
}

function drawEvents() {
  const items = [];
  for (let number = Math.max(shown - FRAMES_TOLD, 0); number <= shown; number++) {
    for (const [emphasis, withEveryHand, ...bySeat] of frames[number].events) {
      const sentence = text(bySeat[side] ?? withEveryHand).replace(/@([0-3])/g, (_, seat) => reel.names[seat]);
      items.push(element("li", `${EMPHASES[emphasis]} ${number === shown ? "new" : ""}`, sentence));
    }
  }
  byId("events").replaceChildren(...items);
  byId("events").scrollTop = byId("events").scrollHeight;
}

function status() {
  const { toMove, move } = frames[shown];
  if (shown === LAST) return reel.result;
  const deed = side === null || side === toMove ? `will play "${move}"` : "is to move";
  return `Decision ${shown} of ${LAST}: ${reel.names[toMove]} ${deed}`;
}

function draw() {
  drawTable();
  drawChances();
  drawEvents();
  byId("status").textContent = (side === null ? "" : `Seat ${side}'s side. `) + status();
  byId("timeline").value = shown;
  byId("side").value = side ?? "";
  byId("link").href = address();
}

// The address bar

const address = () => `#decision=${shown}${side === null ? "" : `&seat=${side}`}`;
let addressTimer = null;

function keepAddress() {
  clearTimeout(addressTimer); // Browsers limit how often a page may change its address.
  addressTimer = setTimeout(() => history.replaceState(null, "", address()), 300);
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  if (!asked.has("decision")) return;
  clearTimeout(addressTimer);
  pause();
  const seat = parseInt(asked.get("seat"), 10);
  side = seat in reel.names ? seat : null;
  shown = within(parseInt(asked.get("decision"), 10) || 0);
  draw();
}

// Moving

const within = (number) => Math.max(0, Math.min(number, LAST));

function show(number) {
  shown = within(number);
  draw();
  keepAddress();
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = "Play";
  byId("status").setAttribute("aria-live", "polite");
}

function playFrom(number) {
  byId("play").textContent = "Pause";
  byId("status").setAttribute("aria-live", "off");
  show(number);
  if (shown === LAST) pause();
  else timer = setTimeout(() => playFrom(shown + 1), Number(byId("speed").value));
}

function stepTo(number) {
  pause();
  show(number);
}

function turn(direction) {
  let number = within(shown + direction);
  while (number > 0 && number < LAST && !frames[number].beginsATurn) number += direction;
  return number;
}

function watchFrom(seat) {
  side = seat in reel.names ? seat : null;
  show(shown);
}

const ACTIONS = {
  "first": () => stepTo(0),
  "turn-back": () => stepTo(turn(-1)),
  "back": () => stepTo(shown - 1),
  "play": () => (timer === null ? playFrom(shown === LAST ? 0 : shown + 1) : pause()),
  "on": () => stepTo(shown + 1),
  "turn-on": () => stepTo(turn(1)),
  "last": () => stepTo(LAST),
};

function actionOf({ key, shiftKey, target }) {
  if (key === "ArrowLeft") return ACTIONS[shiftKey ? "turn-back" : "back"];
  if (key === "ArrowRight") return ACTIONS[shiftKey ? "turn-on" : "on"];
  if (key === " ") return target.tagName === "BUTTON" ? null : ACTIONS.play;
  if (key === "s" || key === "S") return () => watchFrom(side === null ? 0 : side + 1);
  return { Home: ACTIONS.first, End: ACTIONS.last }[key];
}

function onKey(event) {
  const isTheBrowsers = event.altKey || event.ctrlKey || event.metaKey || event.target.tagName === "SELECT";
  const action = isTheBrowsers ? null : actionOf(event);
  if (action) {
    event.preventDefault();
    action();
  }
}

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
byId("timeline").addEventListener("input", ({ target }) => stepTo(Number(target.value)));
byId("side").addEventListener("change", ({ target }) => watchFrom(parseInt(target.value, 10)));
document.addEventListener("keydown", onKey);
window.addEventListener("hashchange", followAddress);
draw();
followAddress();
