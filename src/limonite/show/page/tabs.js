// The tabs, and the controls that each has.

const SWITCHES = {
  final: "final",
  unwinding: "unwinding",
  bookkeeping: "bookkeeping",
  fit: "fit width",
  temporaries: "loans of temporaries",
  all: "all functions",
};

const textTab = (about) => ({ about, draw: (rows) => drawRows(stagePane, rows) });
const listingTab = (about) => ({ about, draw: drawListings, isOfFunction: true, switches: ["all"] });
const TABS = {
  messages: { about: "Errors and warnings.", draw: drawMessages },
  tokens: textTab("The words of the source."),
  ast: textTab("The syntax tree, before macros are expanded."),
  expanded: textTab("The source with its macros expanded."),
  names: textTab("What each name means, within the ribs that bind it."),
  hir: textTab("What is left once sugar such as for and ? is gone."),
  types: textTab("Each expression's type, and what it is coerced to."),
  thir: textTab("The typed tree, with every implicit step written out."),
  mir: {
    about: "Control flow.",
    draw: drawMir,
    isOfFunction: true,
    switches: [...(finalBodies.length ? ["final"] : []), "unwinding", "bookkeeping", "fit"],
  },
  borrows: { about: "Each loan beside the source: blue is shared, red is mutable.", draw: drawBorrows, switches: ["temporaries"] },
  drops: textTab("What must still be alive when a value is dropped, and why."),
  layout: { about: "Which bytes of each type hold what.", draw: drawLayouts },
  vtables: { about: "The table behind each trait object, slot by slot.", draw: drawVtables },
  instances: textTab("Each function that is compiled, with its generic arguments."),
  "llvm-ir": listingTab("The code, for LLVM."),
  asm: listingTab("The code, for x86-64."),
  run: { about: "The program in the interpreter, which looks for undefined behaviour.", draw: () => drawRun(data.run) },
};

const tabBar = document.getElementById("tabs");
const controls = document.getElementById("controls");
const isEmpty = (name) => (name === "run" ? data.run === null : data.stages[name].length === 0);
const tabNames = Object.keys(TABS).filter((name) => !isEmpty(name) || !["messages", "run"].includes(name));

function isAlarming(name) {
  if (name === "borrows") return data.stages.borrows.some(([, kind]) => kind === "conflict");
  return name === "messages" ? data.hasErrors : name === "run" && data.run?.messages.length > 0;
}

function drawStage() {
  clearStage();
  if (!isEmpty(view.tab)) TABS[view.tab].draw(treeOf(data.stages[view.tab] ?? []));
  else add(stagePane, "p", "hint", data.hasErrors ? "The errors leave nothing to show here." : "This crate has nothing to show here.");
}

// Only when the tab changes, so that a control keeps the focus while it is used.
function drawControls() {
  const { about, isOfFunction, switches = [] } = TABS[view.tab];
  for (const tab of tabBar.children) {
    const isCurrent = tab.textContent === view.tab;
    Object.assign(tab, { ariaSelected: isCurrent, tabIndex: isCurrent ? 0 : -1 });
    if (isCurrent) tab.scrollIntoView({ block: "nearest", inline: "center" });
  }
  document.getElementById("about").textContent = about;
  controls.replaceChildren();
  if (isEmpty(view.tab)) return;
  if (isOfFunction && functions.size > 0) {
    const chooser = Object.assign(add(controls, "select"), { ariaLabel: "Function" });
    for (const name of functions.keys()) add(chooser, "option", "", name).value = name;
    chooser.addEventListener("change", () => changeView({ fn: chooser.value, at: null, on: view.on.filter((name) => name !== "all") }));
  }
  for (const name of switches) {
    const label = add(controls, "label"), box = Object.assign(add(label, "input"), { type: "checkbox", name });
    label.append(SWITCHES[name]);
    box.addEventListener("change", () => {
      const on = Object.keys(SWITCHES).filter((each) => (each === name ? box.checked : view.on.includes(each)));
      changeView({ on }, { still: sourcePane });
    });
  }
}

function updateControls() {
  for (const chooser of controls.querySelectorAll("select")) chooser.value = chosenFunction().name;
  for (const box of controls.querySelectorAll("input")) box.checked = view.on.includes(box.name);
}

document.title = `${data.files[0].name} – limonite`;
document.getElementById("name").textContent = data.files[0].name;
for (const name of tabNames) {
  const tab = Object.assign(add(tabBar, "button", isAlarming(name) ? "alarm" : isEmpty(name) ? "empty" : "", name), { role: "tab" });
  tab.addEventListener("click", () => changeView({ tab: name }, { still: sourcePane }));
}
