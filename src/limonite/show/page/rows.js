// Stages that are drawn as lines of text, and the loans that are drawn beside the source.

const DEEPEST_INDENT = 100;

function treeOf(rows) {
  const open = [{ children: [] }];
  for (const [depth, kind, text, lo, hi, facts] of rows) {
    open[depth + 1] = { kind, text, lo, hi, facts, children: [] };
    open[depth].children.push(open[depth + 1]);
  }
  return open[0].children;
}

function addCode(parent, text) {
  for (const [piece, kind] of piecesOf(text)) {
    if (kind) add(parent, "span", kind, piece);
    else parent.append(piece);
  }
  parent.normalize();
}

// How the text of each kind of row is split for colouring: into a place, a plain part, the part
// that matters most, and a comment.
const PARTS = {
  token: /^(\S+ +\S+ +)()(.*)()$/s,
  binding: /^(\S+ +)(binds )(.*)()$/s,
  use: /^(\S+ +)(.*? → )([^;]*)(.*)$/s,
  expression: /^(\S+ +)(.* : )(.*?)((?:  .*)?)$/s,
  node: /^((?:\w+: )?)()(\S*)(.*)$/s,
  drop: /^()(.*)( needs .*)()$/s,
};

function drawRow(parent, row, depth = 0) {
  const isHeading = row.kind === "item" || row.kind === "function";
  const isNote = row.kind === "note" || row.kind === "rib";
  const element = add(parent, "div", isHeading ? "row heading" : isNote ? "row note" : "row", "  ".repeat(Math.min(depth, DEEPEST_INDENT)));
  const parts = PARTS[row.kind]?.exec(row.text);
  if (parts) ["position", "", "type", "comment"].forEach((kind, at) => add(element, "span", kind, parts[at + 1]));
  else if (isHeading || isNote) element.append(row.text);
  else addCode(element, row.text);
  return element;
}

function drawRows(parent, rows, depth = 0) {
  const pending = rows.map((row) => [row, depth]).reverse(); // a tree may be deeper than the stack
  while (pending.length) {
    const [row, level] = pending.pop();
    linkToSource(drawRow(parent, row, level), row);
    for (const child of row.children.toReversed()) pending.push([child, level + 1]);
  }
}

function drawMessages(messages) {
  for (const row of messages) linkToSource(add(stagePane, "pre", `message ${row.facts?.level}`, row.text), row);
}

function addSwitch(label, state, key, redraw) {
  const holder = add(controls, "label");
  const box = Object.assign(add(holder, "input"), { type: "checkbox", checked: state[key] });
  holder.append(label);
  box.addEventListener("change", () => {
    state[key] = box.checked;
    redraw();
  });
}

// Borrows

function drawBorrows(bodies) {
  const state = { temporaries: false };
  const redraw = () => {
    clearStage();
    const lanes = new Map(); // for each line of the source, the lanes beside it that are taken
    for (const body of bodies) drawBodyBorrows(body, state, lanes);
    const count = [...lanes.values()].reduce((most, taken) => Math.max(most, ...taken), -1) + 1;
    sourcePane.style.setProperty("--lanes", count);
  };
  addSwitch("loans of temporaries", state, "temporaries", redraw);
  redraw();
}

function drawBodyBorrows(body, state, lanes) {
  linkToSource(drawRow(stagePane, body), body);
  for (const part of body.children) {
    if (part.children[0]?.kind !== "loan") {
      const details = add(stagePane, "details");
      details.style.marginLeft = "2ch";
      add(details, "summary", "", part.text);
      details.addEventListener("toggle", () => drawRows(details, part.children, 1), { once: true });
      continue;
    }
    for (const loan of part.children.filter((each) => state.temporaries || !each.facts.is_temporary)) {
      const element = add(stagePane, "div", "row", "  ");
      add(element, "span", loan.facts.is_mutable ? "swatch mutable" : "swatch");
      const [borrow, extent] = loan.text.split("  ");
      addCode(element, borrow);
      add(element, "span", "comment", `  ${extent}`);
      element.title = loan.children[0]?.text ?? "";
      linkToSource(element, loan, drawLoanBar(loan, element, lanes));
    }
  }
}

// Gives the bar's pieces, one for each line.
function drawLoanBar(loan, row, lanes) {
  const { lines, location, is_mutable } = loan.facts;
  const beside = linesByFile.get(location?.file)?.slice(lines[0] - 1, lines.at(-1));
  if (!beside || lines.length === 0) return [];
  let lane = 0;
  while (beside.some((line) => lanes.get(line)?.includes(lane))) lane += 1;
  const pieces = beside.map((line, at) => {
    const number = lines[0] + at, piece = add(line, "i", "span");
    lanes.set(line, [...(lanes.get(line) ?? []), lane]);
    const marks = {
      mutable: is_mutable,
      gap: !lines.includes(number),
      made: number === location.line,
      first: at === 0,
      last: at === beside.length - 1,
    };
    piece.classList.add(...Object.keys(marks).filter((mark) => marks[mark]));
    piece.style.setProperty("--lane", lane);
    piece.title = loan.text;
    piece.addEventListener("mouseover", () => {
      light([row, ...pieces, ...wordsWithin(loan)]);
      onceAtRest(() => reveal(row, stagePane));
    });
    return piece;
  });
  return pieces;
}
