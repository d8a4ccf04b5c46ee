// MIR as a control-flow graph, one function at a time.

const BOOKKEEPING = /^(Storage(Live|Dead)|FakeRead|PlaceMention|AscribeUserType)\(/;
const TARGETS = / -> (\[[^\][]*\]|bb\d+|unwind[ :][\w ()]+);$/;
const finalBodies = treeOf(data.stages["final-mir"]);

function drawMir() {
  const body = (isOn("final") ? finalBodies : builtBodies)[chosenFunction()?.index];
  if (body?.kind === "item") drawBody(body);
  else add(stagePane, "p", "hint", "This function is left out; `limonite show mir` prints it.");
}

function drawBody(body) {
  const ofKind = (kind) => body.children.filter((row) => row.kind === kind);
  const locals = ofKind("local");
  const summary = linkToSource(addDetails(`${body.text}: ${locals.length} locals`, [...locals, ...ofKind("promoted")]), body);
  const graph = add(stagePane, "div", "graph");
  const blocks = ofKind("block").filter((block) => isOn("unwinding") || !block.facts.is_cleanup);
  if (blocks.length === 0) return;
  const nodes = new Map(blocks.map((block) => [block.facts.index, { block, box: drawBlock(graph, block, locals) }]));
  for (const node of nodes.values()) {
    const labels = edgeLabels(node.block);
    node.edges = [...new Set(node.block.facts.successors)]
      .filter((index) => nodes.has(index) && (isOn("bookkeeping") || labels.get(index) !== "imaginary"))
      .map((index) => ({ to: nodes.get(index), label: labels.has(index) && { box: add(graph, "div", "label", labels.get(index)) } }));
  }
  const boxed = [...nodes.values()].flatMap((node) => [node, ...node.edges.map((edge) => edge.label).filter(Boolean)]);
  for (const each of boxed) Object.assign(each, { width: each.box.offsetWidth + 1, height: each.box.offsetHeight });
  const laidOut = layOut([...nodes.values()]);
  Object.assign(graph.style, { width: `${laidOut.width}px`, height: `${laidOut.height}px` });
  for (const { box, x, y, width } of boxed) {
    if (x === undefined) box.remove(); // nothing leads to it
    else Object.assign(box.style, { left: `${x - width / 2}px`, top: `${y}px` });
  }
  places = places.filter((place) => place.link.elements[0].isConnected);
  drawEdges(graph, laidOut.nodes);
  if (isOn("fit")) graph.style.zoom = Math.min(1, summary.clientWidth / laidOut.width);
  else stagePane.scrollLeft = laidOut.nodes[0].x - stagePane.clientWidth / 2;
}

function drawBlock(graph, block, locals) {
  const box = add(graph, "div", block.facts.is_cleanup ? "block unwinds" : "block");
  add(box, "div", "heading", block.text.slice(0, -1));
  for (const row of block.children.filter((each) => isOn("bookkeeping") || !BOOKKEEPING.test(each.text))) {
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

// By target. Only a choice needs its edges told apart.
function edgeLabels({ facts, children }) {
  const written = [...(TARGETS.exec(children.at(-1)?.text ?? "")?.[1] ?? "").matchAll(/(imaginary|resume|drop): bb(\d+)/g)];
  const labels = new Map();
  for (const [label, target] of [...facts.cases, ...written.map(([, label, target]) => [label, Number(target)])]) {
    labels.set(target, labels.has(target) ? `${labels.get(target)}, ${label}` : label);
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
  graph.prepend(canvas); // under the labels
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
}
