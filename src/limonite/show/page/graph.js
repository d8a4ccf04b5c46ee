// Laying out a directed graph in layers, after Sugiyama. It knows nothing about MIR.
//
// A node has a `width`, a `height` and `edges`, each with a `to` and perhaps a `label` of some `width`
// and `height`. `layOut` gives each node that the first one reaches, and each label, an `x` (its centre)
// and a `y`, and each edge its `points` and `isBack`.

const LAYER_GAP = 34, LABEL_GAP = 22, NODE_GAP = 24, EDGE_GAP = 14, SWEEPS = 8;

function layOut(nodes) {
  const order = reversePostorder(nodes[0]);
  const layers = layersOf(order);
  for (let sweep = 0; sweep < SWEEPS; sweep += 1) {
    const isDown = sweep % 2 === 0;
    for (const layer of isDown ? layers : layers.toReversed()) place(layer, isDown ? "above" : "below", sweep < SWEEPS / 2);
  }
  for (const layer of layers) place(layer, "above", false);
  const left = layers.reduce((least, layer) => Math.min(least, layer[0].x - layer[0].width / 2), Infinity);
  let y = 0, width = 0;
  for (const layer of layers) {
    const height = Math.max(...layer.map((node) => node.height));
    for (const node of layer) Object.assign(node, { x: node.x - left, y, layerBottom: y + height });
    width = Math.max(width, layer.at(-1).x + layer.at(-1).width / 2);
    y += height + (layer.some((node) => node.edges) ? LAYER_GAP : LABEL_GAP);
  }
  for (const edge of order.flatMap((node) => node.edges)) {
    edge.points = routeOf(edge);
    // An edge that goes back one layer, or none, has no room of its own for a label.
    const { label, points: [[x, start]] } = edge;
    if (label && label.x === undefined) Object.assign(label, { x: x + label.width / 2 + 4, y: start - label.height });
  }
  return { nodes: order, width, height: y };
}

function reversePostorder(start) {
  const order = [], seen = new Set(), pending = [[start, false]];
  while (pending.length) {
    const [node, isLeaving] = pending.pop();
    if (isLeaving) order.push(node);
    else if (!seen.has(node)) {
      seen.add(node);
      pending.push([node, true], ...node.edges.map((edge) => [edge.to, false]));
    }
  }
  return order.reverse();
}

// Each node goes one layer below the lowest that leads to it, loops aside. An edge gets an empty
// node in each layer that it crosses, which keeps a channel clear for it. Its label is the first of
// those, so labels keep clear of each other as nodes do.
function layersOf(order) {
  const layers = [];
  const enter = (node, layer) => {
    (layers[layer] ??= []).push(Object.assign(node, { layer, above: [], below: [], x: 0 }));
    return node;
  };
  order.forEach((node, rank) => Object.assign(node, { rank, layer: 0 }));
  for (const node of order) {
    enter(node, node.layer);
    for (const edge of node.edges) {
      edge.isBack = edge.to.rank <= node.rank;
      if (!edge.isBack) edge.to.layer = Math.max(edge.to.layer, node.layer + (edge.label ? 2 : 1));
    }
  }
  for (const node of order) {
    for (const edge of node.edges) {
      const [top, bottom] = edge.isBack ? [edge.to, node] : [node, edge.to];
      edge.chain = [top];
      const labelled = node.layer + (edge.isBack ? -1 : 1);
      for (let layer = top.layer + 1; layer < bottom.layer; layer += 1) {
        edge.chain.push(enter((layer === labelled && edge.label) || { width: 0, height: 0 }, layer));
      }
      if (top === bottom) continue;
      edge.chain.push(bottom);
      edge.chain.slice(1).forEach((lower, at) => {
        lower.above.push(edge.chain[at]);
        edge.chain[at].below.push(lower);
      });
    }
  }
  return layers;
}

// Moves each node as near to the mean of its neighbours on one side as its layer has room for.
function place(layer, side, mayReorder) {
  for (const node of layer) {
    node.wish = node[side].length ? node[side].reduce((sum, other) => sum + other.x, 0) / node[side].length : node.x;
  }
  if (mayReorder) layer.sort((a, b) => a.wish - b.wish);
  // Nodes that would overlap form a run, which is centred on their wishes.
  const runs = [];
  let packed = 0;
  layer.forEach((node, at) => {
    const before = layer[at - 1];
    if (before) packed += (before.width + node.width) / 2 + (before.width && node.width ? NODE_GAP : EDGE_GAP);
    node.x = packed;
    let run = { nodes: [node], total: node.wish - packed };
    while (runs.length && runs.at(-1).total / runs.at(-1).nodes.length > run.total / run.nodes.length) {
      const earlier = runs.pop();
      run = { nodes: [...earlier.nodes, ...run.nodes], total: earlier.total + run.total };
    }
    runs.push(run);
  });
  for (const run of runs) for (const node of run.nodes) node.x += run.total / run.nodes.length;
}

// Edges leave and meet a node side by side, in the order of their other ends.
function port(node, side, other) {
  const others = [...new Set(node[side])].sort((a, b) => a.x - b.x);
  return node.x + node.width * ((others.indexOf(other) + 1) / (others.length + 1) - 0.5);
}

function routeOf({ chain, isBack }) {
  if (chain.length === 1) { // it leads to its own node
    const { x, y, width, height } = chain[0], right = x + width / 2;
    return [[right, y + height * 0.75], [right + 14, y + height * 0.75], [right + 14, y + height * 0.25], [right, y + height * 0.25]];
  }
  const points = chain.slice(1).flatMap((lower, at) => {
    const upper = chain[at], from = port(upper, "below", lower);
    return [[from, upper.y + upper.height], [from, upper.layerBottom], [port(lower, "above", upper), lower.y]];
  });
  // A step of no length would leave the arrowhead without a direction.
  const moving = points.filter(([, y], at) => y !== points[at - 1]?.[1]);
  return isBack ? moving.reverse() : moving;
}
