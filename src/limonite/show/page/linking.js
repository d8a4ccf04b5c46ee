// Lighting what matches on the other side, and bringing it into view.

const REST_MILLISECONDS = 200; // how long the pointer rests before the other side scrolls

let links = []; // {lo, hi, elements} for each part of the stage that has a place in the source
let lit = [];
let restTimer;
let onRestAtWord = null; // lets a stage that shows one function at a time turn to another

function light(elements) {
  for (const element of lit) element.classList.remove("lit");
  lit = elements;
  for (const element of lit) element.classList.add("lit");
}

function onceAtRest(action) {
  clearTimeout(restTimer);
  restTimer = setTimeout(action, REST_MILLISECONDS);
}

function reveal(element, pane) {
  if (!element) return;
  const box = element.getBoundingClientRect(), frame = pane.getBoundingClientRect();
  if (box.top < frame.top || box.top > frame.bottom - 40) pane.scrollTop += box.top - frame.top - frame.height / 3;
  if (element.closest(".graph") && (box.left < frame.left || box.right > frame.right)) {
    pane.scrollLeft += (box.left + box.right - frame.left - frame.right) / 2;
  }
}

function wordsWithin({ lo, hi }) {
  return words.filter((word) => word.lo < hi && lo < word.hi).map((word) => word.element);
}

// `companions` are lit along with `element`, as a loan's bar is with its row.
function linkToSource(element, place, companions = []) {
  if (place === undefined || place.lo < 0) return element;
  const link = { lo: place.lo, hi: Math.max(place.hi, place.lo + 1), elements: [element, ...companions] };
  links.push(link);
  element.addEventListener("mouseover", (event) => {
    event.stopPropagation();
    const source = wordsWithin(link);
    light([...link.elements, ...source]);
    onceAtRest(() => reveal(source[0], sourcePane));
  });
  return element;
}

// Those of `places` that cover the least text around `word`. If that text begins on another line,
// then those that begin on the word's own line say more about it.
function closestTo(word, places) {
  const line = words.filter((each) => each.line === word.line);
  const isOnLine = (place) => line[0].lo <= place.lo && place.lo < line.at(-1).hi;
  const around = places.filter((place) => place.lo < word.hi && word.lo < place.hi);
  const least = around.reduce((size, place) => Math.min(size, place.hi - place.lo), Infinity);
  const closest = around.filter((place) => place.hi - place.lo === least);
  const onLine = places.filter(isOnLine);
  return closest.some(isOnLine) || onLine.length === 0 ? closest : onLine;
}

function lightFrom(word) {
  const closest = closestTo(word, links);
  const distinct = new Map(closest.map((link) => [`${link.lo} ${link.hi}`, link]));
  light([...closest.flatMap((link) => link.elements), ...[...distinct.values()].flatMap(wordsWithin)]);
  return closest[0]?.elements[0];
}

function linkSource() {
  for (const word of words) {
    word.element.addEventListener("mouseover", () => {
      lightFrom(word);
      onceAtRest(() => {
        onRestAtWord?.(word);
        reveal(lightFrom(word), stagePane);
      });
    });
  }
  for (const pane of [sourcePane, stagePane]) pane.addEventListener("mouseleave", () => clearTimeout(restTimer));
}

function clearStage() {
  links = [];
  light([]);
  stagePane.replaceChildren();
  stagePane.scrollTo(0, 0);
  for (const piece of sourcePane.querySelectorAll(".span")) piece.remove();
  sourcePane.style.removeProperty("--lanes");
}
