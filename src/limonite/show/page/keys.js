// The keyboard. Each pane has a cursor, which lights what the pointer would, and Enter pins that.

const LINES_PER_PAGE = 15;
const VERTICAL_STEPS = { ArrowUp: -1, ArrowDown: 1, PageUp: -LINES_PER_PAGE, PageDown: LINES_PER_PAGE };
const HORIZONTAL_STEPS = { ArrowLeft: -1, ArrowRight: 1 };

const solidWords = words.filter((word) => word.element.textContent.trim());
const solidLines = [...new Set(solidWords.map((word) => word.line))];
let cursorWord, cursorElement; // in the source, and in the stage

const stepFrom = (list, item, step) => list[Math.min(Math.max(list.indexOf(item) + step, 0), list.length - 1)];

function announce(element) {
  document.getElementById("spoken").textContent = element?.textContent ?? "";
}

function moveCursorTo(word) {
  cursorWord = solidWords.find((each) => each.hi > word.lo) ?? solidWords.at(-1);
}

function wordAfterKey(key) {
  const { line, lo } = cursorWord, onLine = (wanted) => solidWords.filter((word) => word.line === wanted);
  if (key in HORIZONTAL_STEPS) return stepFrom(solidWords, cursorWord, HORIZONTAL_STEPS[key]);
  if (key === "Home" || key === "End") return onLine(line).at(key === "Home" ? 0 : -1);
  if (!(key in VERTICAL_STEPS)) return undefined;
  const next = stepFrom(solidLines, line, VERTICAL_STEPS[key]), there = onLine(next);
  return there.find((word) => word.hi - next.lo > lo - line.lo) ?? there.at(-1);
}

function pointAtWord(word) {
  cursorWord = word;
  if (!word) return;
  announce(dwellOn(word));
  markCursor([word.element]);
  reveal(word.element, sourcePane);
}

const stageElements = () => [...stagePane.querySelectorAll(".linked")].filter((each) => each.checkVisibility());

function elementAfterKey(key) {
  const elements = stageElements();
  if (key === "Home" || key === "End") return elements.at(key === "Home" ? 0 : -1);
  return key in VERTICAL_STEPS ? stepFrom(elements, cursorElement, VERTICAL_STEPS[key]) : undefined;
}

function pointAtElement(element) {
  cursorElement = element;
  if (!element) return;
  announce(element);
  reveal(lightFromLink(linkOf.get(element)), sourcePane);
  markCursor([element]);
  reveal(element, stagePane);
}

// A cursor starts at the pin, or else where it was.
function showCursor(pane) {
  if (pane === sourcePane) {
    const start = view.at ?? cursorWord ?? functions.get(view.fn) ?? words[0];
    if (start) moveCursorTo(start);
    pointAtWord(cursorWord);
  } else {
    const elements = stageElements(), isInSight = (each) => each.getBoundingClientRect().top >= pane.getBoundingClientRect().top;
    const kept = elements.find((each) => each.matches(".pinned")) ?? elements.find((each) => each === cursorElement);
    pointAtElement(kept ?? elements.find(isInSight));
  }
}

// Gives whether the key has done anything.
function useKeyIn(pane, key) {
  const isSource = pane === sourcePane, current = isSource ? cursorWord : cursorElement?.isConnected && cursorElement;
  const isPinning = key === "Enter" || key === " ";
  if (!current) {
    if (!(key in VERTICAL_STEPS || key in HORIZONTAL_STEPS)) return false;
    showCursor(pane);
    return pane.querySelector(".cursor") !== null; // with nothing to point at, the key scrolls
  }
  if (isPinning) pin(isSource ? current : linkOf.get(current), pane);
  const next = isPinning ? current : isSource ? wordAfterKey(key) : elementAfterKey(key);
  if (next) (isSource ? pointAtWord : pointAtElement)(next);
  return next !== undefined && (isPinning || next !== current); // past either end, it scrolls
}

function turnTab(step) {
  changeView({ tab: tabNames.at((tabNames.indexOf(view.tab) + step) % tabNames.length) }, { still: sourcePane });
  if (tabBar.contains(document.activeElement)) tabBar.querySelector("[aria-selected=true]").focus();
  else if ([sourcePane, stagePane].includes(document.activeElement)) showCursor(document.activeElement);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isBracket = key === "[" || key === "]"; // which some keyboards type with AltGr or Option
  if (event.metaKey || (!isBracket && (event.ctrlKey || event.altKey)) || target.matches("select")) return;
  if (isBracket) turnTab(key === "[" ? -1 : 1);
  else if (key === "Escape") pin(null, target);
  else if (tabBar.contains(target) && key in HORIZONTAL_STEPS) turnTab(HORIZONTAL_STEPS[key]);
  else if (![sourcePane, stagePane].includes(target) || !useKeyIn(target, key)) return;
  event.preventDefault();
});

for (const pane of [sourcePane, stagePane]) {
  pane.addEventListener("focus", () => pane.matches(":focus-visible") && showCursor(pane));
  pane.addEventListener("blur", () => markCursor([]));
}
