// Stages that are drawn as lines of text.

const DEEPEST_INDENT = 100;

function treeOf(rows) {
  const open = [{ children: [] }];
  for (const [depth, kind, text, lo, hi, facts, calls = []] of rows) {
    open[depth + 1] = { kind, text, lo, hi, facts, calls: calls.map(([lo, hi]) => ({ lo, hi })), children: [] };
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

// Gives its summary. The rows are drawn when it is first opened.
function addDetails(summary, rows) {
  const details = add(stagePane, "details");
  details.addEventListener("toggle", () => {
    drawRows(details, rows, 1);
    showPin();
  }, { once: true });
  return add(details, "summary", "", summary);
}

// Sentences wrap. A line of source does not, or its carets would stand under other text.
function drawMessages(messages) {
  for (const row of messages) {
    const message = linkToSource(add(stagePane, "div", `message ${row.facts?.level}`), row);
    for (const line of row.text.split("\n")) add(message, "div", /^[ \d]* [|+~-]( |$)/.test(line) ? "excerpt" : "", `${line}\n`);
  }
}
