// Lighting what matches on the other side, and bringing it into view.
//
// A link is a part of the stage that has a place in the source: {lo, hi, calls, elements}. If one of
// the crate's macros wrote it, then `calls` are the places where that macro is used.

const REST_MILLISECONDS = 200; // how long the pointer rests before the other side scrolls

let places = []; // {lo, hi, link} for each link's own place, and for each of its calls
const linkOf = new WeakMap(); // by element
let restTimer;

// Gives a function that moves the class to the elements that it is given.
function marker(className) {
  let marked = [];
  return (elements) => {
    for (const element of marked) element.classList.remove(className);
    marked = elements;
    for (const element of marked) element.classList.add(className);
  };
}
const light = marker("lit"), markPinned = marker("pinned"), markCursor = marker("cursor");

function onceAtRest(action) {
  clearTimeout(restTimer);
  restTimer = setTimeout(action, REST_MILLISECONDS);
}

function reveal(element, pane) {
  if (!element) return;
  const box = element.getBoundingClientRect(), frame = pane.getBoundingClientRect();
  if (box.top < frame.top || box.top > frame.bottom - 40) pane.scrollTop += box.top - frame.top - frame.height / 3;
  if (pane === sourcePane && box.right + pane.scrollLeft < frame.right - 40) pane.scrollLeft = 0;
  else if (element.closest(".graph, #source") && (box.left < frame.left || box.right > frame.right)) {
    pane.scrollLeft += (box.left + box.right - frame.left - frame.right) / 2;
  }
}

const elementsAt = (place) => wordsAt(place).map((word) => word.element);

// `companions` are lit along with `element`, as a loan's bar is with its row.
function linkToSource(element, row, companions = []) {
  if (row === undefined || row.lo < 0) return element;
  const link = { lo: row.lo, hi: Math.max(row.hi, row.lo + 1), calls: row.calls ?? [], elements: [element, ...companions] };
  for (const { lo, hi } of [link, ...link.calls]) places.push({ lo, hi, link });
  for (const each of link.elements) linkOf.set(each, link);
  element.classList.add("linked");
  return element;
}

// Those of `among` that cover the least text around `word`. If that text begins on another line,
// then those that begin on the word's own line say more about it.
function closestTo(word, among) {
  const isOnLine = (place) => word.line.lo <= place.lo && place.lo < word.line.hi;
  const around = among.filter((place) => place.lo < word.hi && word.lo < place.hi);
  const least = around.reduce((size, place) => Math.min(size, place.hi - place.lo), Infinity);
  const closest = around.filter((place) => place.hi - place.lo === least);
  const onLine = among.filter(isOnLine);
  return closest.some(isOnLine) || onLine.length === 0 ? closest : onLine;
}

// Those of `among` that stand for a stretch of the source, which another stage may have chosen.
function matching(stretch, among) {
  const same = among.filter((place) => place.lo === stretch.lo && place.hi === stretch.hi);
  const inside = wordsAt(stretch);
  if (same.length > 0 || inside.length === 0) return same;
  const within = inside.length > 1 ? among.filter((place) => stretch.lo <= place.lo && place.hi <= stretch.hi) : [];
  return within.length > 0 ? within : closestTo(inside[0], among);
}

// Gives the first that it has lit in the stage.
function lightFromWord(word) {
  const closest = closestTo(word, places);
  const distinct = new Map(closest.map((place) => [`${place.lo} ${place.hi}`, place]));
  light([...closest.flatMap((place) => place.link.elements), ...[...distinct.values()].flatMap(elementsAt)]);
  return closest[0]?.link.elements[0];
}

// Gives the first that it has lit in the source.
function lightFromLink(link) {
  const source = [link, ...link.calls].flatMap(elementsAt);
  light([...link.elements, ...source]);
  return source[0];
}

function dwellOn(word) {
  followFunctionAt(word);
  const lit = lightFromWord(word);
  reveal(lit, stagePane);
  return lit;
}

function linkAround(element) {
  while (element && !linkOf.has(element)) element = element.parentElement;
  return element && linkOf.get(element);
}

function listenToPointer(pane, otherPane) {
  pane.addEventListener("mouseover", ({ target }) => {
    const word = wordOf.get(target), link = linkAround(target);
    if (word) {
      lightFromWord(word);
      onceAtRest(() => dwellOn(word));
    } else if (link) {
      const source = lightFromLink(link);
      onceAtRest(() => reveal(pane === stagePane ? source : link.elements[0], otherPane));
    }
  });
  pane.addEventListener("mouseleave", () => clearTimeout(restTimer));
  pane.addEventListener("click", ({ target }) => {
    if (!getSelection().isCollapsed || target.closest("summary")) return;
    const word = wordOf.get(target);
    if (word) moveCursorTo(word);
    pin(word ?? linkAround(target), pane);
  });
}

function clearStage() {
  clearTimeout(restTimer);
  places = [];
  light([]);
  stagePane.replaceChildren();
  stagePane.scrollTo(0, 0);
  clearLoans();
}

listenToPointer(sourcePane, stagePane);
listenToPointer(stagePane, sourcePane);
