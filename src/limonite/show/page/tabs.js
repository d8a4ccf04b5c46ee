// The tabs. The address's fragment names the stage, so that a view can be linked to.

const drawText = (rows) => drawRows(stagePane, rows);
const TABS = {
  messages: ["Errors and warnings.", drawMessages],
  tokens: ["The words of the source.", drawText],
  ast: ["The syntax tree, before macros are expanded.", drawText],
  expanded: ["The source with its macros expanded.", drawText],
  names: ["What each name means, within the ribs that bind it.", drawText],
  hir: ["What is left once sugar such as for and ? is gone.", drawText],
  types: ["Each expression's type, and what it is coerced to.", drawText],
  thir: ["The typed tree, with every implicit step written out.", drawText],
  mir: ["Control flow.", drawMir],
  borrows: ["Each loan beside the source: blue is shared, red is mutable.", drawBorrows],
  drops: ["What must still be alive when a value is dropped, and why.", drawText],
  layout: ["Which bytes of each type hold what.", drawLayouts],
  vtables: ["The table behind each trait object, slot by slot.", drawVtables],
  instances: ["Each function that is compiled, with its generic arguments.", drawText],
  "llvm-ir": ["The crate's own functions, for LLVM.", drawText],
  asm: ["The crate's own functions, for x86-64.", drawText],
  run: ["The program in the interpreter, which looks for undefined behaviour.", () => drawRun(data.run)],
};

const isEmpty = (name) => (name === "run" ? data.run === null : data.stages[name].length === 0);
const isAlarming = (name) => (name === "messages" ? data.hasErrors : name === "run" && data.run?.messages.length > 0);
const tabNames = Object.keys(TABS).filter((name) => !isEmpty(name) || !["messages", "run"].includes(name));

function showStage() {
  const asked = location.hash.slice(1);
  const name = tabNames.includes(asked) ? asked : tabNames.find(isAlarming) ?? "types";
  const [about, draw] = TABS[name];
  for (const tab of document.querySelectorAll("nav button")) tab.setAttribute("aria-current", tab.textContent === name);
  document.getElementById("about").textContent = about;
  controls.replaceChildren();
  onRestAtWord = null;
  clearStage();
  if (!isEmpty(name)) draw(treeOf(data.stages[name] ?? []));
  else add(stagePane, "p", "hint", data.hasErrors ? "The errors leave nothing to show here." : "This crate has nothing to show here.");
}

document.title = `${data.files[0].name} – limonite`;
document.getElementById("name").textContent = data.files[0].name;
for (const name of tabNames) {
  const look = isAlarming(name) ? "alarm" : isEmpty(name) ? "empty" : "";
  add(document.getElementById("tabs"), "button", look, name).addEventListener("click", () => { location.hash = name; });
}
drawSource();
linkSource();
window.addEventListener("hashchange", showStage);
showStage();
