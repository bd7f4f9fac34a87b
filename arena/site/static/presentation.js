// Reveals a league's matches one by one. arena/site/presentation.py numbers the steps.
"use strict";

const current = document.getElementById("current");
const matches = [...current.querySelectorAll("section")];
const [back, next] = ["back", "next"].map((id) => document.getElementById(id));
const LAST_STEP = Number(current.dataset.last);
let step = 0;

function show(wanted) {
  step = Math.max(0, Math.min(wanted, LAST_STEP));
  const number = Math.floor(step / 2);
  for (const part of document.querySelectorAll("[data-step]")) {
    part.classList.toggle("revealed", Number(part.dataset.step) <= step);
  }
  matches.forEach((match, index) => { match.hidden = index !== number; });
  for (const link of matches[number].querySelectorAll("a")) link.hash = `decision=0&present=${step}`;
  document.querySelector(".match.current")?.classList.remove("current");
  const box = document.querySelector(`[data-match="${number}"]`);
  box?.classList.add("current");
  box?.closest(".scroll").scrollTo({ left: box.closest("section").offsetLeft - 40 });
  if (matchMedia("(min-width: 60rem)").matches) box?.scrollIntoView({ block: "nearest" });
  next.textContent = step === LAST_STEP ? "The end" : step % 2 ? "Next match" : "Show the result";
  back.disabled = step === 0;
  next.disabled = step === LAST_STEP;
  history.replaceState(null, "", `#step=${step}`);
}

function nextRound() {
  const { round } = matches[Math.floor(step / 2)].dataset;
  const first = matches.findIndex((match) => Number(match.dataset.round) > Number(round));
  if (first >= 0) show(2 * first);
}

const followAddress = () => show(parseInt(new URLSearchParams(location.hash.slice(1)).get("step"), 10) || 0);

back.addEventListener("click", () => show(step - 1));
next.addEventListener("click", () => show(step + 1));
listenToKeys(({ key, shiftKey }) => {
  if (key === "ArrowRight" && shiftKey) return nextRound;
  if (["ArrowRight", " ", "PageDown"].includes(key)) return () => show(step + 1);
  if (["ArrowLeft", "PageUp"].includes(key)) return () => show(step - 1);
  return key === "Home" ? () => show(0) : null;
});
window.addEventListener("hashchange", followAddress);
followAddress();
