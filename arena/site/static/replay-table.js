// Draws a replay's table: the seats, and the scene between them. All text is set as text, and never as HTML.
"use strict";

const byId = (id) => document.getElementById(id);
const SEATS = [...document.querySelectorAll(".seat")];
const NAMES = SEATS.map((seat) => seat.querySelector(".name").textContent);
const COLOURS = ["red", "blue", "green", "yellow", "grey"];
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const PLACES = ["", "1st place", "2nd place", "3rd place", "4th place"];
const MIN_CARD_WIDTH = 14;
const MAX_CARDS_IN_A_LINE = 7;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Similar names tend to differ at the end, so a long name loses its middle.
function shortened(name) {
  const letters = [...name];
  const most = innerWidth > innerHeight ? 28 : 16;
  return letters.length > most ? [...letters.slice(0, most - 7), "…", ...letters.slice(-4)].join("") : name;
}

function nameOf(seat) {
  const isUnique = NAMES.filter((name) => shortened(name) === shortened(NAMES[seat])).length === 1;
  return element("b", `name who seat-${seat}`, isUnique ? shortened(NAMES[seat]) : NAMES[seat]);
}

// Return the parts of a text, with @0 replaced by the name of seat 0, and so on.
function named(text) {
  return text.split(/@([0-3])/).map((part, index) => (
    index % 2 === 0 ? part : part in NAMES ? nameOf(part) : `@${part}`
  ));
}

const colourOf = (name) => (COLOURS.includes(name) ? name : "");

function card(tile, badgeLabel = "") {
  const drawn = element("span", "card");
  drawn.setAttribute("role", "img");
  if (tile === null) {
    drawn.classList.add("back");
    drawn.title = "hidden card";
    return drawn;
  }
  const [[name, rank, suit, colour], badge, badgeColour, isFaded] = tile;
  drawn.className = `card ${colourOf(colour)} ${isFaded ? "faded" : ""}`;
  drawn.title = name + (isFaded ? ", out of play" : badge && `, ${badgeLabel} ${badge}`);
  drawn.append(element("span", rank.length > 2 ? "rank long" : "rank", rank), element("span", "suit", suit));
  drawn.style.setProperty("--letters", rank.length);
  if (badge) drawn.append(element("span", `badge ${colourOf(badgeColour)}`, badge));
  return drawn;
}

// The seats. Each row has a slot whose size is fixed for the whole game, so nothing moves between steps.

function emptySlot(slot) {
  if (!slot.size) return element("span", "note");
  const label = element("div", "label", slot.badgeLabel ? `${slot.label}, with ${slot.badgeLabel}` : slot.label);
  const kind = slot.isPile ? "pile" : slot.size > MAX_CARDS_IN_A_LINE ? "wrapped" : "line";
  return element("div", `slot ${kind}`, label, element("div", "cards"));
}

function fillSlot(drawn, slot, row) {
  const [text, pile, ...tiles] = row ?? ["", ""];
  drawn.classList.toggle("absent", !row);
  if (!slot.size) {
    drawn.replaceChildren(element("span", "label", slot.label && `${slot.label} `), `${text} `);
    return;
  }
  drawn.classList.toggle("down", pile === "face down");
  drawn.title = [slot.label, pile, text].filter(Boolean).join(", ");
  drawn.lastChild.replaceChildren(...tiles.map((tile) => card(tile, slot.badgeLabel)));
  drawn.note?.replaceChildren(text && `${slot.label} ${text} `);
}

class Table {
  constructor(replay) {
    this.replay = replay;
    this.slots = SEATS.map((seat) => {
      const slots = replay.slots.map(emptySlot);
      const notes = element("p", "notes");
      replay.slots.forEach(({ size, longestText }, index) => {
        if (!size) notes.append(slots[index]);
        else if (longestText) notes.append(slots[index].note = element("span", "note"));
      });
      seat.querySelector(".rows").append(...slots.filter((slot) => !slot.parentNode), notes);
      return slots;
    });
  }

  // Fill every slot as full as it ever gets, find the largest cards that fit, and keep those heights.
  fit() {
    const parts = document.querySelectorAll(".slot, .notes");
    for (const part of parts) part.style.height = "";
    for (const seat of SEATS) seat.classList.remove("out");
    for (const slots of this.slots) {
      this.replay.slots.forEach((slot, index) => {
        fillSlot(slots[index], slot, [slot.longestText, "", ...Array(slot.size).fill(null)]);
      });
    }
    const layouts = [1, 2, 3].map((lines) => [this.largestCards(lines), lines]);
    this.setSizes(...layouts.reduce((best, other) => (other[0] > best[0] ? other : best)));
    const heights = [...parts].map((part) => part.getBoundingClientRect().height);
    parts.forEach((part, index) => { part.style.height = `${heights[index]}px`; });
  }

  // A long row of cards is split evenly into that many lines.
  setSizes(cardWidth, lines) {
    byId("table").style.setProperty("--card", `${cardWidth}px`);
    for (const slots of this.slots) {
      this.replay.slots.forEach(({ size }, index) => {
        slots[index].style.setProperty("--size", size > MAX_CARDS_IN_A_LINE ? Math.ceil(size / lines) : size);
      });
    }
  }

  largestCards(lines) {
    const areas = [...document.querySelectorAll(".rows")];
    let [fits, tooWide] = [MIN_CARD_WIDTH, Math.round(5 * parseFloat(getComputedStyle(byId("table")).fontSize))];
    while (tooWide - fits > 1) {
      const width = Math.floor((fits + tooWide) / 2);
      this.setSizes(width, lines);
      if (areas.every((area) => area.scrollHeight <= area.clientHeight && area.scrollWidth <= area.clientWidth)) fits = width;
      else tooWide = width;
    }
    return fits;
  }

  draw(step, side, isAnimated) {
    const scene = seenBy(side, step.scene);
    const sides = (scene ?? []).slice(3);
    byId("table").classList.toggle("animated", isAnimated);
    SEATS.forEach((section, seat) => {
      const drawnRows = [];
      this.replay.slots.forEach((slot, index) => {
        const row = seenBy(side, step.rows[seat * this.replay.slots.length + index] ?? [null]);
        fillSlot(this.slots[seat][index], slot, row);
        this.slots[seat][index].classList.remove("involved");
        if (row) drawnRows.push(this.slots[seat][index]);
      });
      const position = sides.findIndex(([own]) => own === seat);
      // When a pile is gone, the others move up, and its place would point at the wrong one.
      const hasLostAPile = this.countPiles(step.number, seat) < this.countPiles(step.number - 1, seat);
      for (const [row, index] of hasLostAPile ? [] : sides[position]?.[3] ?? []) {
        (index === undefined ? drawnRows[row] : drawnRows[row]?.querySelectorAll(".card")[index])?.classList.add("involved");
      }
      const role = sides.length === 2 ? ["attacks", "is attacked"][position] ?? "" : "";
      section.querySelector(".role").textContent = role;
      section.querySelector(".state").textContent = this.stateOf(step, seat);
      section.querySelector(".chance").textContent = step.chances.length && !step.isEnd ? `${step.chances[seat]}% to win` : "";
      section.classList.toggle("to-move", step.toMove === seat);
      section.classList.toggle("winner", this.hasWon(step, seat));
      section.classList.toggle("out", step.out.includes(seat));
    });
    byId("scene").className = step.isEnd ? "ending" : "";
    byId("scene").replaceChildren(...this.middle(step, side, scene));
  }

  countPiles(number, seat) {
    const { steps, slots } = this.replay;
    return slots.filter(({ isPile }, index) => isPile && seenBy(null, steps[number]?.rows[seat * slots.length + index] ?? [null])).length;
  }

  hasWon(step, seat) {
    return Boolean(step.isEnd) && this.replay.ranks[seat] === 1 && !step.forfeits.includes(seat);
  }

  stateOf(step, seat) {
    if (step.forfeits.includes(seat)) return step.toMove === seat ? "forfeited, moves at random" : "forfeited";
    if (step.isEnd) return PLACES[this.replay.ranks[seat]];
    return step.toMove === seat ? "to move" : step.out.includes(seat) ? "out" : "";
  }

  middle(step, side, scene) {
    if (step.isEnd) {
      const { headline, reason } = this.replay;
      return [element("h2", "", ...named(headline)), element("p", "reason", ...named(reason))];
    }
    const point = step.turningPoint ? [" ", element("span", "turning", `◆ Turning point: ${step.turningPoint.cause}`)] : [];
    if (step === this.replay.steps[0]) {
      return [element("p", "reason", byId("summary").textContent)];
    }
    if (!scene) {
      return [...step.sentences.map((versions) => element("p", "", ...named(seenBy(side, versions)[0]))), element("p", "", ...point)];
    }
    const [title, outcome, shout, ...sides] = scene;
    const drawn = sides.map(sceneSide);
    if (drawn.length === 2) drawn.splice(1, 0, element("span", "arrow", "➜"));
    return [
      element("p", "title", ...named(title)),
      element("div", "sides", ...drawn),
      element("p", "", ...(shout ? [element("strong", "shout", shout), " "] : []), element("span", "outcome", ...named(outcome)), ...point),
    ];
  }
}

function die(number) {
  const drawn = element("span", "die", ...PIPS[number].map((place) => {
    const pip = element("i", "");
    pip.style.gridArea = `${1 + Math.floor(place / 3)} / ${1 + (place % 3)}`;
    return pip;
  }));
  drawn.setAttribute("role", "img");
  drawn.title = `rolls ${number}`;
  return drawn;
}

function sceneSide([seat, roll, note, , ...cards]) {
  const drawn = cards.map(([tile, mark, isDestroyed]) => {
    const played = element("span", isDestroyed ? "played destroyed" : "played", card(tile));
    if (mark) played.append(element("span", "mark", mark));
    if (isDestroyed) played.title = "destroyed";
    return played;
  });
  const details = element("div", "details", nameOf(seat), ...(roll ? [die(roll)] : []), element("span", "sum", note));
  const side = element("div", "side", details, element("div", "cards", ...(drawn.length ? drawn : [element("span", "gap")])));
  // The cards fly in from their owner's seat.
  const [from, to] = [SEATS[seat].parentNode, byId("scene")].map((part) => part.getBoundingClientRect());
  side.style.setProperty("--from", `${(from.left + from.right - to.left - to.right) / 2}px ${from.top - to.top}px`);
  return side;
}
