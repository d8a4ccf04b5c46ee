// The function that the MIR, the LLVM IR and the assembly show.

const builtBodies = treeOf(data.stages.mir).filter((row) => row.kind === "item");

// By name: {name, index, path, lo, hi}. Functions in two blocks of one body can have the same path.
const functions = new Map();
builtBodies.forEach(({ text, facts, lo, hi }, index) => {
  let name = text;
  for (let number = 2; functions.has(name); number += 1) name = `${text} (${number})`;
  functions.set(name, { name, index, path: facts.path, lo, hi });
});

const functionPlaces = [...functions.values()].flatMap((owner) => {
  const body = builtBodies[owner.index], rows = [body, ...body.children.flatMap((part) => [part, ...part.children])];
  return rows.flatMap((row) => [row, ...row.calls]).map(({ lo, hi }) => ({ lo, hi, owner }));
});

const chosenFunction = () => functions.get(view.fn) ?? functions.get("main") ?? functions.values().next().value;

// The chosen one if it will do, as it may in a macro that several use.
function functionAt(stretch) {
  const owners = matching(stretch, functionPlaces).map((place) => place.owner);
  return owners.find((owner) => owner === chosenFunction()) ?? owners[0];
}

// Pointing turns to another function, unless something is pinned.
function followFunctionAt(word) {
  if (view.at || !TABS[view.tab].isOfFunction || isOn("all")) return;
  const found = functionAt(word);
  if (found && found !== chosenFunction()) changeView({ fn: found.name }, { still: sourcePane, isPassing: true });
}

// A generic function has a listing for each of its instances.
function drawListings(listings) {
  const chosen = chosenFunction();
  const isChosen = (row) => row.kind !== "function" || (row.facts.path === chosen.path && row.lo === chosen.lo);
  const shown = isOn("all") || !chosen ? listings : listings.filter(isChosen);
  if (shown.length > 0) drawRows(stagePane, shown);
  else add(stagePane, "p", "hint", `No code is made for ${chosen.name}: nothing calls it when the program runs.`);
}
