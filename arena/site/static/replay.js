// The controls of the replay viewer: its buttons, its keys and its address.
"use strict";

const ADDRESS_INTERVAL = 120; // Browsers limit how often a page may change its address.
const FASTEST_ANIMATED = 500;

function startViewer(replay) {
  const { steps } = replay;
  const LAST = steps.length - 1;
  const table = new Table(replay);
  let shown = 0;
  let side = null; // A seat, or null for each seat as it saw itself.
  let timer = null;
  let presentation = null; // The step of the presentation that led here.
  let furthest = -1; // The last step that the timeline shows. A presentation hides what has not been reached.

  function status() {
    const { toMove, isEnd } = steps[shown];
    if (isEnd) return named(replay.headline);
    const position = presentation === null ? `Step ${shown} of ${LAST}` : `Step ${shown}`;
    return [position, element("span", "mover", ...named(toMove === null ? ": the game is over" : `: @${toMove} is to move`))];
  }

  function draw(isAnimated = false) {
    const reach = presentation === null ? LAST : Math.max(furthest, shown);
    const length = presentation === null ? LAST : 50 * Math.ceil((reach + 10) / 50);
    if (reach !== furthest) drawTimeline(replay, furthest = reach, length);
    table.draw(steps[shown], side, isAnimated);
    drawHistory(replay, shown, side);
    byId("status").replaceChildren(...status());
    byId("caption").textContent = seenBy(side, steps[shown].caption);
    byId("timeline").value = shown;
    byId("side").value = side ?? "";
  }

  // The address. Forced moves are not decisions, so `before` counts the steps from here to that decision.

  const stepOfDecision = (decision) => steps.findLastIndex((step) => step.decision <= decision);

  function address() {
    const { decision } = steps[shown];
    const values = { decision, before: stepOfDecision(decision) - shown || null, seat: side, present: presentation };
    return `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value !== null))}`;
  }

  let addressTimer = null;

  function keepAddress() {
    if (addressTimer !== null || location.hash === address()) return;
    addressTimer = setTimeout(() => {
      addressTimer = null;
      keepAddress();
    }, ADDRESS_INTERVAL);
    try {
      history.replaceState(null, "", address());
    } catch { /* Safari throws when it is over its limit. The timer tries again. */ }
  }

  function followAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const number = (key) => (/^\d+$/.test(asked.get(key)) ? Number(asked.get(key)) : null);
    pause();
    side = number("seat") in NAMES ? number("seat") : null;
    if (asked.has("decision")) shown = within(stepOfDecision(number("decision") ?? 0) - number("before"));
    if (number("present") !== null) present(number("present"));
    draw();
  }

  // A link to any other page would give away the result.
  function present(step) {
    presentation = step;
    furthest = -1;
    byId("leave").href = `../presentation.html#step=${step}`;
    for (const link of document.querySelectorAll(".seat a")) link.removeAttribute("href");
    byId("rules").hidden = true;
  }

  async function copyLink() {
    const link = new URL(address(), location).href;
    try {
      await navigator.clipboard.writeText(link);
    } catch { // A page that is served without HTTPS has no clipboard object.
      const field = Object.assign(element("input", "skip"), { value: link, readOnly: true });
      document.body.append(field);
      field.select();
      const isCopied = document.execCommand("copy");
      field.remove();
      byId("link").focus();
      if (!isCopied) return prompt("Copy this link:", link);
    }
    byId("link").textContent = "Copied";
    return setTimeout(() => { byId("link").textContent = "Copy link"; }, 1500);
  }

  // Moving

  const within = (number) => Math.max(0, Math.min(number, LAST));
  const delay = () => Number(byId("speed").value);

  function show(number, mayAnimate = true) {
    const isNext = number === shown + 1 && number <= LAST;
    shown = within(number);
    draw(isNext && mayAnimate);
    keepAddress();
  }

  function pause() {
    clearTimeout(timer);
    timer = null;
    byId("play").textContent = "Play";
    byId("status").setAttribute("aria-live", "polite");
  }

  // A step with a long story stays longer than a quiet one.
  function playFrom(number) {
    byId("play").textContent = "Pause";
    byId("status").setAttribute("aria-live", "off");
    show(number, delay() >= FASTEST_ANIMATED);
    const hasOutcome = seenBy(side, steps[shown].scene)?.[1];
    if (shown === LAST) pause();
    else timer = setTimeout(() => playFrom(shown + 1), hasOutcome ? delay() : delay() / 2);
  }

  function stepTo(number) {
    pause();
    show(number);
  }

  function turn(direction) {
    let number = within(shown + direction);
    while (number > 0 && number < LAST && !steps[number].startsTurn) number += direction;
    return number;
  }

  function watchFrom(seat) {
    side = seat in NAMES ? seat : null;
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
    "link": copyLink,
    "open-help": () => byId("help").showModal(),
  };

  for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
  byId("timeline").addEventListener("input", ({ target }) => stepTo(Number(target.value)));
  byId("side").addEventListener("change", ({ target }) => watchFrom(parseInt(target.value, 10)));
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-jump]");
    if (button) stepTo(Number(button.dataset.jump));
  });
  listenToKeys(({ key, shiftKey }) => {
    if (key === "ArrowLeft") return ACTIONS[shiftKey ? "turn-back" : "back"];
    if (key === "ArrowRight") return ACTIONS[shiftKey ? "turn-on" : "on"];
    if (key === "s" || key === "S") return () => watchFrom(side === null ? 0 : side + 1);
    return { " ": ACTIONS.play, Home: ACTIONS.first, End: ACTIONS.last, PageUp: ACTIONS.back, PageDown: ACTIONS.on }[key];
  });
  window.addEventListener("hashchange", followAddress);
  window.addEventListener("resize", () => {
    table.fit();
    draw();
  });
  table.fit();
  followAddress();
}

loadReplay(byId("replay-data").textContent).then(startViewer, () => {
  byId("scene").append(element("p", "", "This replay cannot be read. It needs a browser from 2023 or later."));
});
