// Draws the source and one stage, and links them. All text goes in through `textContent`.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const sourcePane = document.getElementById("source");
const stagePane = document.getElementById("stage");
const KEYWORDS = new Set(
  ("as async await break const continue dyn else enum extern fn for if impl in let loop match mod " +
   "move mut pub ref return static struct trait type unsafe use where while").split(" "));
const LINE_HEIGHT = 20, PANE_PADDING = 10, GUTTER = 50, LANE_WIDTH = 9;

const words = []; // {lo, hi, element} for each piece of the source
let links = []; // the same for each part of the stage that has a place in the source
let lit = [];

function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

// Linking. Offsets count code points, as the compiler's do.

function light(elements) {
  for (const element of lit) element.classList.remove("lit");
  lit = elements;
  for (const element of lit) element.classList.add("lit");
}

const wordsWithin = ({ lo, hi }) => words.filter((w) => w.lo < hi && lo < w.hi).map((w) => w.element);

function linkToSource(element, row) {
  if (row.lo < 0) return element;
  links.push({ lo: row.lo, hi: row.hi, element });
  element.addEventListener("mouseenter", () => light([element, ...wordsWithin(row)]));
  element.addEventListener("click", () => wordsWithin(row)[0]?.scrollIntoView({ block: "center" }));
  return element;
}

// Lights the parts of the stage that come from the smallest text around `word`.
function lightFrom(word) {
  const around = links.filter((link) => link.lo <= word.lo && word.lo < link.hi);
  const least = around.reduce((size, link) => Math.min(size, link.hi - link.lo), Infinity);
  const closest = around.filter((link) => link.hi - link.lo === least);
  light([...closest.map((link) => link.element), ...wordsWithin(closest[0] ?? word)]);
  return closest[0]?.element;
}

function drawSource() {
  let offset = 0;
  data.source.split("\n").forEach((text, index) => {
    const line = add(sourcePane, "div", "line");
    line.dataset.number = index + 1;
    for (const piece of text.match(/[\p{L}\p{N}_]+|\s+|./gsu) ?? []) {
      const element = add(line, "span", KEYWORDS.has(piece) ? "keyword" : "", piece);
      const word = { lo: offset, hi: (offset += [...piece].length), element };
      words.push(word);
      element.addEventListener("mouseenter", () => lightFrom(word));
      element.addEventListener("click", () => lightFrom(word)?.scrollIntoView({ block: "center" }));
    }
    offset += 1;
  });
}

// Stages

function treeOf(rows) {
  const open = [{ children: [] }];
  for (const [depth, text, lo, hi, facts] of rows) {
    open[depth + 1] = { text, lo, hi, facts, children: [] };
    open[depth].children.push(open[depth + 1]);
  }
  return open[0].children;
}

function drawRows(parent, rows, depth = 0) {
  for (const row of rows) {
    const isHeading = parent === stagePane && depth === 0 && row.children.length > 0;
    const element = add(parent, "div", isHeading ? "row heading" : "row", "  ".repeat(depth) + row.text);
    row.element = linkToSource(element, row);
    drawRows(parent, row.children, depth + 1);
  }
}

function drawBorrows(bodies) {
  add(stagePane, "div", "note", "Beside the source: loans that outlast their line. Blue is shared, red is mutable.");
  drawRows(stagePane, bodies);
  const lanes = []; // the last line in use in each
  const loans = bodies.flatMap((body) => body.children.flatMap((part) => part.children))
    .filter((row) => row.lo >= 0 && row.facts?.lines?.length > 1)
    .sort((a, b) => a.facts.lines[0] - b.facts.lines[0]);
  for (const loan of loans) {
    const first = loan.facts.lines[0], last = loan.facts.lines.at(-1);
    const free = lanes.findIndex((end) => end < first);
    const lane = free < 0 ? lanes.length : free;
    lanes[lane] = last;
    const bar = add(sourcePane, "div", loan.facts.mutable ? "loan mutable" : "loan");
    bar.title = loan.text;
    bar.style.left = `${GUTTER + lane * LANE_WIDTH}px`;
    bar.style.top = `${PANE_PADDING + (first - 1) * LINE_HEIGHT + 3}px`;
    bar.style.height = `${(last - first + 1) * LINE_HEIGHT - 6}px`;
    bar.addEventListener("mouseenter", () => light([loan.element, ...wordsWithin(loan)]));
    bar.addEventListener("click", () => loan.element.scrollIntoView({ block: "center" }));
    loan.element.addEventListener("mouseenter", () => bar.classList.add("chosen"));
    loan.element.addEventListener("mouseleave", () => bar.classList.remove("chosen"));
  }
  sourcePane.style.setProperty("--lanes", lanes.length);
}

function drawLayouts(layouts) {
  for (const row of layouts) {
    const figure = linkToSource(add(stagePane, "figure"), row);
    add(figure, "figcaption", "heading", row.text);
    for (const variant of row.facts?.variants ?? []) {
      const bytes = add(figure, "div", "bytes");
      if (variant.name) add(bytes, "div", "variant", variant.name);
      for (const field of variant.fields.filter((each) => each.size > 0)) {
        const cell = add(bytes, "div", `cell ${field.role}`);
        const label = field.role === "field" ? `${field.name}: ${field.type}` : field.name;
        cell.style.flex = `${field.size} 1 0`;
        cell.title = `${label}, bytes ${field.offset}..${field.offset + field.size}`;
        add(cell, "div", "", `${field.offset}..${field.offset + field.size}`);
        add(cell, "div", "", label);
      }
    }
  }
}

function drawVtables(vtables) {
  for (const row of vtables) {
    const figure = linkToSource(add(stagePane, "figure"), row);
    add(figure, "figcaption", "heading", row.text);
    const table = add(figure, "table");
    row.facts?.slots.forEach((slot, index) => {
      const line = add(table, "tr");
      add(line, "td", "", `+${index * 8}`);
      add(line, "td", slot.role, slot.role);
      add(line, "td", "", slot.value);
    });
  }
}

// MIR: a graph for each body, drawn when it is opened.

function drawBodies(bodies, withCleanup = false) {
  const option = add(stagePane, "label", "note");
  const box = Object.assign(add(option, "input"), { type: "checkbox", checked: withCleanup });
  option.append(" show the blocks that run during a panic");
  box.addEventListener("change", () => { clearStage(); drawBodies(bodies, box.checked); });
  const first = bodies.find((body) => body.text === "main") ?? bodies[0];
  for (const body of bodies) {
    const details = add(stagePane, "details");
    linkToSource(add(details, "summary", "", body.text), body);
    const draw = () => {
      if (!details.open || details.children.length > 1) return;
      const locals = add(details, "details");
      add(locals, "summary", "note", "locals");
      drawRows(locals, body.children.filter((row) => row.facts?.local !== undefined));
      const blocks = body.children.filter((row) => row.facts?.block !== undefined);
      drawGraph(add(details, "div", "graph"), blocks.filter((b) => withCleanup || !b.facts.is_cleanup));
    };
    details.addEventListener("toggle", draw);
    details.open = body === first;
    draw();
  }
}

// Each block goes one layer below the lowest block that leads to it, loops aside.
function layersOf(blocks, byNumber) {
  const order = [], seen = new Set(), pending = blocks.slice(0, 1).map((block) => [block, false]);
  while (pending.length) {
    const [block, isLeaving] = pending.pop();
    if (isLeaving) order.unshift(block);
    else if (!seen.has(block)) {
      seen.add(block);
      block.next = [...new Set(block.facts.successors)].map((n) => byNumber.get(n)).filter(Boolean);
      pending.push([block, true], ...block.next.map((next) => [next, false]));
    }
  }
  order.forEach((block, rank) => Object.assign(block, { rank, layer: 0 }));
  const layers = [];
  for (const block of order) {
    (layers[block.layer] ??= []).push(block);
    for (const next of block.next) if (next.rank > block.rank) next.layer = Math.max(next.layer, block.layer + 1);
  }
  return layers;
}

function drawGraph(graph, blocks) {
  const GAP = 28, MARGIN = 44;
  const layers = layersOf(blocks, new Map(blocks.map((block) => [block.facts.block, block])));
  const svg = (parent, tag, attributes) => {
    const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  };
  const canvas = svg(graph, "svg", {});
  const marker = svg(canvas, "marker", { id: "arrow", refX: 6, refY: 3, markerWidth: 7, markerHeight: 7, orient: "auto" });
  svg(marker, "path", { d: "M0 0L6 3L0 6z" });
  for (const block of layers.flat()) {
    block.box = add(graph, "div", block.facts.is_cleanup ? "block cleanup" : "block");
    add(block.box, "div", "heading", block.text);
    drawRows(block.box, block.children);
  }
  for (const block of layers.flat()) Object.assign(block, { w: block.box.offsetWidth, h: block.box.offsetHeight });
  let y = 0;
  for (const layer of layers) {
    let x = MARGIN;
    for (const block of layer) {
      Object.assign(block, { x, y });
      Object.assign(block.box.style, { left: `${x}px`, top: `${y}px` });
      x += block.w + GAP;
    }
    y += Math.max(...layer.map((block) => block.h)) + GAP;
  }
  graph.style.height = `${y}px`;
  let detours = 0;
  for (const from of layers.flat()) {
    for (const to of from.next) {
      const [x0, y0, x1, y1] = [from.x + 40, from.y + from.h, to.x + 40, to.y];
      const side = MARGIN - 10 - 6 * (detours % 6); // an edge that skips layers runs down the margin
      const d = to.layer === from.layer + 1
        ? `M${x0} ${y0}V${y1 - GAP}C${x0} ${y1 - 8} ${x1} ${y1 - GAP + 4} ${x1} ${y1}`
        : `M${x0 - 20} ${y0}v8H${side}V${y1 - 12}H${x1 - 20}V${y1}`;
      if (to.layer !== from.layer + 1) detours += 1;
      svg(canvas, "path", { d, "marker-end": "url(#arrow)", class: to.facts.is_cleanup ? "cleanup" : "" });
    }
  }
}

// Tabs. The address's fragment names the stage, so that a view can be linked to.

const DRAWERS = { mir: drawBodies, borrows: drawBorrows, layout: drawLayouts, vtables: drawVtables };
const names = Object.keys(data.stages).filter((name) => name !== "messages" || data.stages.messages.length);

function clearStage() {
  links = [];
  light([]);
  stagePane.replaceChildren();
  for (const bar of sourcePane.querySelectorAll(".loan")) bar.remove();
  sourcePane.style.removeProperty("--lanes");
}

function showStage() {
  const fallback = names[0] === "messages" ? "messages" : "types";
  const name = names.includes(location.hash.slice(1)) ? location.hash.slice(1) : fallback;
  for (const tab of document.querySelectorAll("nav button")) tab.setAttribute("aria-current", tab.textContent === name);
  clearStage();
  stagePane.scrollTo(0, 0);
  const tree = treeOf(data.stages[name]);
  if (tree.length === 0) add(stagePane, "div", "note", "This stage has nothing to show for this crate.");
  else if (name in DRAWERS) DRAWERS[name](tree);
  else drawRows(stagePane, tree);
}

document.title = `${data.name} – limonite`;
document.getElementById("name").textContent = data.name;
for (const name of names) {
  add(document.getElementById("tabs"), "button", "", name).addEventListener("click", () => { location.hash = name; });
}
drawSource();
window.addEventListener("hashchange", showStage);
showStage();
