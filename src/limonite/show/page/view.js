// What is being looked at. All of it is in the address, so it survives reloading, Back and a sent link:
//
//     #mir?fn=steps&at=120-125&on=final,unwinding

// `fn` is the name of a function, `at` a pinned stretch of the source, and `on` the switches.
let view;
let drawn = {}; // what the stage and its controls were last drawn for

function readAddress() {
  const [tab, ...query] = location.hash.slice(1).split("?"), asked = new URLSearchParams(query.join("?"));
  const [, lo, hi] = (/^(\d+)-(\d+)$/.exec(asked.get("at")) ?? []).map(Number);
  view = {
    tab: tabNames.includes(tab) ? tab : tabNames.find(isAlarming) ?? "types",
    fn: functions.has(asked.get("fn")) ? asked.get("fn") : null,
    at: lo < hi && wordsAt({ lo, hi }).length > 0 ? { lo, hi } : null,
    on: (asked.get("on") ?? "").split(",").filter((name) => Object.hasOwn(SWITCHES, name)),
  };
  showView();
}

function address() {
  const parts = {
    fn: view.fn && encodeURIComponent(view.fn).replaceAll("%3A", ":"),
    at: view.at && `${view.at.lo}-${view.at.hi}`,
    on: view.on.join(),
  };
  const query = Object.entries(parts).filter(([, value]) => value).map((part) => part.join("=")).join("&");
  return `#${view.tab}${query && "?"}${query}`;
}

// `still` is the pane that the reader is working in, which must not scroll. A passing change, such as
// the pointer makes, is no step for Back to undo.
function changeView(changes, { still, isPassing = false } = {}) {
  const before = address();
  view = { ...view, ...changes };
  if (address() !== before) history[isPassing ? "replaceState" : "pushState"](null, "", address());
  showView(still);
}

// Pinning what is pinned already, or nothing, lets go.
function pin(place, still) {
  if (!place || (view.at?.lo === place.lo && view.at.hi === place.hi)) return changeView({ at: null }, { still });
  const at = { lo: place.lo, hi: place.hi };
  const isDrawn = still === stagePane && TABS[view.tab].isOfFunction && !isOn("all");
  changeView({ at, fn: (isDrawn ? chosenFunction() : functionAt(at))?.name ?? view.fn }, { still });
}

const isOn = (name) => view.on.includes(name) && TABS[view.tab].switches?.includes(name);

function showView(still) {
  const contents = JSON.stringify([view.tab, TABS[view.tab].isOfFunction && chosenFunction()?.name, view.on]);
  if (drawn.tab !== view.tab) drawControls();
  if (drawn.contents !== contents) drawStage();
  drawn = { tab: view.tab, contents };
  updateControls();
  const anchor = view.at ?? functions.get(view.fn);
  const [source, stage] = anchor ? [elementsAt(anchor), showPin(anchor)] : [[], showPin(null)];
  if (still !== sourcePane) reveal(source[0], sourcePane);
  if (still !== stagePane && (view.at || !TABS[view.tab].isOfFunction)) reveal(stage[0], stagePane);
}

// Gives the elements of the stage that stand for `anchor`.
function showPin(anchor = view.at) {
  const stage = anchor ? matching(anchor, places).flatMap((place) => place.link.elements) : [];
  markPinned(view.at ? [...stage, ...elementsAt(view.at)] : []);
  return stage;
}

window.addEventListener("hashchange", readAddress);
readAddress();
