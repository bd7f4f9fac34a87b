// Reads the data that arena/site/replay_json.py writes.
"use strict";

async function decompress(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// A negative number refers to a text or a list that has occurred before.
function restoreDuplicates(value, earlier) {
  if (typeof value === "number") return value < 0 ? earlier[-1 - value] : value;
  if (value === null) return value;
  const restored = Array.isArray(value) ? value.map((item) => restoreDuplicates(item, earlier)) : value;
  earlier.push(restored);
  return restored;
}

// Return the version of a value that a side sees. A side is a seat, or null for every hand.
function seenBy(side, versions) {
  if (versions.length === 1) return versions[0];
  const [owner, full, ...others] = versions;
  if (side === null || side === owner) return full;
  return others[owner === null ? side : 0];
}

// A step is the table after one move. One more step at the end shows the result.
async function loadReplay(base64) {
  const [ending, ranks, points, slots, chances, statuses, captions, sentences, scenes, changes] =
    restoreDuplicates(await decompress(base64), []);
  let rows = [];
  let decisions = 0;
  const steps = statuses.map(([toMove, isForced, out, forfeits], number) => {
    rows = [...rows];
    for (let at = 0; at < changes[number].length; at += 2) rows[changes[number][at]] = changes[number][at + 1];
    return {
      number, toMove, out, forfeits, rows,
      decision: isForced || toMove === null ? decisions : decisions++,
      caption: captions[number],
      sentences: sentences[number],
      scene: scenes[number],
      chances: chances.map((ofSeat) => ofSeat[number]),
      startsTurn: sentences[number].some((versions) => seenBy(null, versions)[1] === "chapter"),
    };
  });
  steps.push({ ...steps.at(-1), number: steps.length, sentences: [], scene: [null], startsTurn: false, isEnd: true });
  const turningPoints = points.map(([step, cause, text]) => ({ step, cause, text }));
  for (const point of turningPoints) steps[point.step].turningPoint = point;
  const [headline, reason, places] = ending;
  return {
    steps, turningPoints, ranks, headline, reason, places,
    slots: slots.map(([label, badgeLabel, isPile, size, longestText]) => (
      { label, badgeLabel, isPile, size, longestText }
    )),
  };
}
