// MIR as a control-flow graph, one function at a time.

const BOOKKEEPING = /^(Storage(Live|Dead)|FakeRead|PlaceMention|AscribeUserType)\(/;
const TARGETS = / -> (\[[^\][]*\]|bb\d+|unwind[ :][\w ()]+);$/;

function drawMir(built) {
  const forms = { false: built, true: treeOf(data.stages["final-mir"]) };
  const state = { final: false, unwinding: false, bookkeeping: false, fit: false };
  const chooser = add(controls, "select");
  chooser.setAttribute("aria-label", "Function");
  for (const body of built) add(chooser, "option", "", body.text);
  chooser.selectedIndex = Math.max(built.findIndex((body) => body.text === "main"), 0);
  const redraw = () => {
    clearStage();
    const body = forms[state.final][chooser.selectedIndex];
    if (body?.kind === "item") drawBody(body, state);
    else add(stagePane, "p", "hint", "This function is left out; `limonite show mir` prints it.");
  };
  chooser.addEventListener("change", () => {
    redraw();
    reveal(wordsWithin(built[chooser.selectedIndex])[0], sourcePane);
  });
  if (forms.true.length) addSwitch("final", state, "final", redraw);
  addSwitch("unwinding", state, "unwinding", redraw);
  addSwitch("bookkeeping", state, "bookkeeping", redraw);
  addSwitch("fit width", state, "fit", redraw);
  const places = built.flatMap((body, index) =>
    [body, ...body.children.flatMap((part) => part.children)].map(({ lo, hi }) => ({ lo, hi, index })));
  onRestAtWord = (word) => {
    const closest = closestTo(word, places);
    if (closest.length === 0 || closest.some((place) => place.index === chooser.selectedIndex)) return;
    chooser.selectedIndex = closest[0].index;
    redraw();
  };
  redraw();
}

function drawBody(body, state) {
  const ofKind = (kind) => body.children.filter((row) => row.kind === kind);
  const locals = ofKind("local"), details = add(stagePane, "details");
  linkToSource(add(details, "summary", "", `${body.text}: ${locals.length} locals`), body);
  details.addEventListener("toggle", () => drawRows(details, [...locals, ...ofKind("promoted")], 1), { once: true });
  const graph = add(stagePane, "div", "graph");
  const blocks = ofKind("block").filter((block) => state.unwinding || !block.facts.is_cleanup);
  if (blocks.length === 0) return;
  const nodes = new Map(blocks.map((block) => [block.facts.index, { block, box: drawBlock(graph, block, locals, state) }]));
  for (const node of nodes.values()) {
    const labels = edgeLabels(node.block.children.at(-1)?.text ?? "");
    const targets = [...new Set(node.block.facts.successors)].filter((index) => nodes.has(index));
    node.edges = targets.map((index) => ({ to: nodes.get(index), label: labels.get(index) }))
      .filter((edge) => state.bookkeeping || edge.label !== "imaginary");
    Object.assign(node, { width: node.box.offsetWidth + 1, height: node.box.offsetHeight });
  }
  const laidOut = layOut([...nodes.values()]);
  Object.assign(graph.style, { width: `${laidOut.width}px`, height: `${laidOut.height}px` });
  for (const { box, x, y, width } of nodes.values()) {
    if (x === undefined) box.remove(); // nothing leads to it
    else Object.assign(box.style, { left: `${x - width / 2}px`, top: `${y}px` });
  }
  drawEdges(graph, laidOut.nodes);
  if (state.fit) graph.style.zoom = Math.min(1, details.clientWidth / laidOut.width);
  else stagePane.scrollLeft = laidOut.nodes[0].x - stagePane.clientWidth / 2;
}

function drawBlock(graph, block, locals, state) {
  const box = add(graph, "div", block.facts.is_cleanup ? "block unwinds" : "block");
  add(box, "div", "heading", block.text.slice(0, -1));
  for (const row of block.children.filter((each) => state.bookkeeping || !BOOKKEEPING.test(each.text))) {
    const element = linkToSource(add(box, "div", "row"), row);
    for (const [piece, kind] of piecesOf(row.text.replace(TARGETS, ";"))) {
      const local = /^_\d+$/.test(piece) ? locals[piece.slice(1)] : undefined;
      const span = add(element, "span", kind, piece);
      if (local) span.title = local.text;
      if (local?.facts.name) add(span, "sub", "comment", local.facts.name);
    }
  }
  return box;
}

// From a terminator's `[0: bb2, otherwise: bb3]`. Only a choice needs its edges told apart.
function edgeLabels(terminator) {
  const labels = new Map();
  for (const [, label, target] of (TARGETS.exec(terminator)?.[1] ?? "").matchAll(/(\w+): bb(\d+)/g)) {
    const earlier = labels.get(Number(target));
    if (!["return", "success", "unwind", "real"].includes(label)) labels.set(Number(target), earlier ? `${earlier}, ${label}` : label);
  }
  return labels;
}

function addShape(parent, tag, attributes = {}) {
  const shape = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

function drawEdges(graph, nodes) {
  const canvas = addShape(graph, "svg");
  const marker = addShape(canvas, "marker", { id: "arrow", refX: 6, refY: 3, markerWidth: 7, markerHeight: 7, orient: "auto" });
  addShape(marker, "path", { d: "M0 0L6 3L0 6z" });
  const edges = nodes.flatMap((node) => node.edges);
  for (const { points, to, isBack } of edges) {
    const curves = points.slice(1).map(([x, y], at) => {
      const [fromX, fromY] = points[at], middle = (fromY + y) / 2;
      return x === fromX || y === fromY ? `L${x} ${y}` : `C${fromX} ${middle} ${x} ${middle - (y - fromY) / 4} ${x} ${y}`;
    });
    const kind = to.block.facts.is_cleanup ? "unwinds" : isBack ? "back" : "";
    addShape(canvas, "path", { d: `M${points[0].join(" ")}${curves.join("")}`, "marker-end": "url(#arrow)", class: kind });
  }
  for (const { points: [[x, y]], label, isBack } of edges.filter((edge) => edge.label)) {
    addShape(canvas, "text", { x, y: y + (isBack ? -4 : 12), "text-anchor": "middle" }).textContent = label;
  }
}
