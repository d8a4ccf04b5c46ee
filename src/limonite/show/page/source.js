// The data, and the source on the left. All text enters the page through `textContent`.

const data = JSON.parse(document.getElementById("data").textContent);
const sourcePane = document.getElementById("source");
const stagePane = document.getElementById("stage");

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
const wordOf = new WeakMap(); // by element
const linesByFile = new Map(); // each line is {lo, hi, element}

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
      lines.push({ lo: offset, hi: offset, element: add(sourcePane, "div", "line") });
      lines.at(-1).element.dataset.number = lines.length;
    };
    const newWord = (lo, kind, text) => {
      const line = Object.assign(lines.at(-1), { hi: offset });
      words.push({ lo, hi: offset, line, element: add(line.element, "span", kind, text) });
      wordOf.set(words.at(-1).element, words.at(-1));
    };
    linesByFile.set(file.name, lines);
    newLine();
    for (const [piece, kind] of piecesOf(file.text.replace(/\n$/, ""))) {
      // A string is split too, since `{name}` in a format string is an expression.
      for (const part of piece.split(kind === "string" ? /(\n|\{\w+)/ : /(\n)/).filter(Boolean)) {
        const lo = offset;
        offset += [...part].length;
        if (part === "\n") newLine();
        else newWord(lo, kind, part);
      }
    }
    offset += file.text.endsWith("\n") ? 2 : 1;
  }
}

// Those that overlap a stretch of the source.
function wordsAt({ lo, hi }) {
  let first = 0, last = words.length;
  while (first < last) {
    const middle = (first + last) >> 1;
    if (words[middle].hi > lo) last = middle;
    else first = middle + 1;
  }
  while (last < words.length && words[last].lo < hi) last += 1;
  return words.slice(first, last);
}

drawSource();
