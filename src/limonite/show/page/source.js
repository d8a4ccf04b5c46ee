// The data, and the source on the left. All text enters the page through `textContent`.

const data = JSON.parse(document.getElementById("data").textContent);
const sourcePane = document.getElementById("source");
const stagePane = document.getElementById("stage");
const controls = document.getElementById("controls");

const KEYWORDS = new Set(
  `as async await break const continue crate dyn else enum extern false fn for if impl in let loop
   match mod move mut pub ref return self static struct super trait true type unsafe use where
   while`.split(/\s+/));
const PIECE = new RegExp([
  /(?<comment>\/\/[^\n]*|\/\*[^]*?\*\/)/u,
  /(?<string>[bc]?r(?<hashes>#*)"[^]*?"\k<hashes>|[bc]?"(?:[^"\\]|\\[^])*"|b?'(?:[^'\\\n]|\\.[^'\n]{0,9})')/u,
  /(?<lifetime>'[\p{L}\p{N}_]+)/u,
  /(?<number>\d\w*)/u,
  /(?<type>\p{Lu}[\p{L}\p{M}\p{N}_]*)/u,
  /[\p{L}\p{M}\p{N}_]+|\s+|[^]/u,
].map((each) => each.source).join("|"), "gu");

const words = []; // {lo, hi, line, element} for each piece of the source, in order
const linesByFile = new Map();

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

// Splits Rust, or something like it, into [text, class] pairs. It only colours, so it may be rough.
function piecesOf(text) {
  return [...text.matchAll(PIECE)].map((found) => {
    const kind = ["comment", "string", "lifetime", "number", "type"].find((each) => found.groups[each]);
    return [found[0], kind ?? (KEYWORDS.has(found[0]) ? "keyword" : "")];
  });
}

// Offsets count code points, as the compiler's do.
function drawSource() {
  let offset = 0;
  for (const file of data.files) {
    add(sourcePane, "div", "file", file.name);
    const lines = [];
    const newLine = () => {
      lines.push(add(sourcePane, "div", "line"));
      lines.at(-1).dataset.number = lines.length;
    };
    linesByFile.set(file.name, lines);
    newLine();
    for (const [piece, kind] of piecesOf(file.text.replace(/\n$/, ""))) {
      // A string is split too, since `{name}` in a format string is an expression.
      for (const part of piece.split(kind === "string" ? /(\n|\{\w+)/ : /(\n)/).filter(Boolean)) {
        const lo = offset;
        offset += [...part].length;
        if (part === "\n") newLine();
        else words.push({ lo, hi: offset, line: lines.at(-1), element: add(lines.at(-1), "span", kind, part) });
      }
    }
    offset += file.text.endsWith("\n") ? 2 : 1;
  }
}
