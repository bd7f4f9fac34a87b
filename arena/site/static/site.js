// Small aids for every page. Each page can be read without them.
"use strict";

// Say so above anything that has more to show at its side.
for (const area of document.querySelectorAll(".scroll, article table, article pre")) {
  const sign = Object.assign(document.createElement("p"), { className: "more", hidden: true });
  sign.textContent = "Scroll sideways for more →";
  area.before(sign);
  new ResizeObserver(() => { sign.hidden = area.scrollWidth <= area.clientWidth + 1; }).observe(area);
}

// A touch screen cannot point at a cell of the crosstable, so a tap shows the same range.
for (const grid of document.querySelectorAll("div.grid")) {
  grid.addEventListener("click", ({ target: cell }) => {
    if (!cell.matches("td[title]")) return;
    const names = grid.querySelectorAll("tbody .name");
    const [bot, rival] = [cell.parentNode.sectionRowIndex, cell.cellIndex - 1].map((row) => names[row].textContent);
    grid.querySelector(".chosen")?.classList.remove("chosen");
    cell.classList.add("chosen");
    const score = cell.textContent.replace("~", "").trim();
    grid.nextElementSibling.textContent = `${bot} scores ${score}% against ${rival}. The 95% range is ${cell.title}.`;
  });
}

// Call `act` with each key, whatever has the focus. It returns the function for that key, if there is one.
function listenToKeys(act) {
  const actionOf = (event) => (
    event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]") ? null : act(event)
  );
  document.addEventListener("keydown", (event) => {
    const action = actionOf(event);
    if (action) {
      event.preventDefault();
      action();
    }
  });
  // Firefox presses a button when Space is released.
  document.addEventListener("keyup", (event) => actionOf(event) && event.preventDefault());
}
