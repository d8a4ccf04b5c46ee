// Layouts, vtables, and the end of the program's run.

const BYTES_PER_ROW = 8;
const ROWS_AROUND_CULPRIT = 8; // on either side, in a large allocation
const SLOT_BYTES = 8;

function addFigure(row) {
  const figure = add(stagePane, "figure");
  linkToSource(add(figure, "figcaption", row.facts ? "" : "hint", row.text), row);
  return figure;
}

function drawLayouts(layouts) {
  for (const layout of layouts) {
    const figure = addFigure(layout), variants = layout.facts?.variants ?? [];
    // A column for each run of bytes between two boundaries, so that the variants line up.
    const ends = variants.flatMap((each) => each.fields.flatMap((field) => [field.offset, field.offset + field.size]));
    const edges = [...new Set(ends)].sort((a, b) => a - b);
    const least = `min(64px, ${100 / Math.max(edges.length, 1)}%)`;
    const columns = edges.slice(1).map((edge, at) => `minmax(${least}, ${edge - edges[at]}fr)`).join(" ");
    const longest = variants.reduce((most, each) => Math.max(most, each.name?.length ?? -2), -2);
    figure.style.setProperty("--names", `${Math.min(longest + 2, 20)}ch`);
    const rows = layout.children.values(); // the text has a row for each name and each field
    for (const variant of variants) {
      const line = add(figure, "div", "variant"), name = add(line, "div", "", variant.name ?? "");
      if (variant.name !== null) linkToSource(name, rows.next().value);
      const bytes = add(line, "div", "bytes");
      bytes.style.gridTemplateColumns = columns;
      for (const field of variant.fields) {
        const row = rows.next().value;
        if (field.size > 0 && row) linkToSource(drawField(bytes, field, row, edges), row);
      }
    }
  }
}

function drawField(bytes, field, row, edges) {
  const [, range, label] = /^ *(\S+) +\(?(.*?)\)?$/s.exec(row.text);
  const cell = add(bytes, "div", `cell ${field.role}`);
  cell.style.gridColumn = `${edges.indexOf(field.offset) + 1} / ${edges.indexOf(field.offset + field.size) + 1}`;
  cell.title = row.text.trim();
  add(cell, "div", "position", range);
  add(cell, "div", "", field.role === "field" ? field.name : label);
  add(cell, "div", "type", field.type ?? "\u00a0");
  return cell;
}

function drawVtables(vtables) {
  for (const vtable of vtables) {
    const table = add(addFigure(vtable), "table");
    vtable.facts?.slots.forEach((slot, index) => {
      const line = linkToSource(add(table, "tr"), vtable.children[index]);
      add(line, "td", "position", `+${index * SLOT_BYTES}`);
      add(line, "td", slot.role, slot.role);
      const value = slot.role === "upcast" ? `→ ${vtable.facts.type} as ${slot.value}` : slot.value;
      add(line, "td", slot.role === "vacant" || value === null ? "comment" : "", value ?? "null");
    });
  }
}

function drawRun(run) {
  if (run.status === null) {
    add(stagePane, "p", "hint", `It was stopped after ${run.seconds} s with no fault so far. \`limonite interpret\` runs it to its end.`);
  } else if (run.messages.length === 0) {
    add(stagePane, "p", "hint", `It ended with status ${run.status}, and had no undefined behaviour.`);
  }
  if (run.culprit) drawCulprit(run);
  drawMessages(treeOf(run.messages));
  for (const stream of ["stdout", "stderr"].filter((each) => run[each])) {
    add(stagePane, "div", "heading", stream);
    add(stagePane, "pre", "output", run[stream]);
  }
  const [fault] = treeOf(run.messages);
  if (fault?.lo >= 0) {
    light(wordsWithin(fault));
    reveal(lit[0], sourcePane);
  }
}

function drawCulprit(run) {
  const { allocation, offset, size } = run.culprit, figure = add(stagePane, "figure");
  const state = allocation.is_live ? "" : ", freed";
  add(figure, "figcaption", "", `allocation ${allocation.number}: ${allocation.kind}, size ${allocation.size}, ` +
    `align ${allocation.align}, at 0x${allocation.address.toString(16)}${state}`);
  for (const [event, [lo, hi], location] of [
    ["allocated", run.allocatedAt, allocation.allocated_at],
    ["freed", run.freedAt, allocation.freed_at],
  ]) {
    if (location) linkToSource(add(figure, "div", "row note", `${event} at ${location.line}:${location.column}`), { lo, hi });
  }
  const table = add(figure, "table", allocation.is_live ? "memory" : "memory freed");
  table.style.margin = "8px 0";
  linkToSource(table, treeOf(run.messages)[0]);
  let last = null;
  for (const row of rowsToShow(run.culprit)) {
    if (last !== null && row > last + 1) add(add(table, "tr"), "td", "position", "⋮");
    const line = add(table, "tr");
    add(line, "td", "position", `${row * BYTES_PER_ROW}`);
    for (let at = row * BYTES_PER_ROW; at < (row + 1) * BYTES_PER_ROW; at += 1) {
      drawByte(line, allocation, at).classList.toggle("culprit", offset <= at && at < offset + size);
    }
    last = row;
  }
  add(figure, "div", "hint", "Red marks the bytes at fault. Hatched bytes are uninitialised, blue ones are part of a pointer, and dashed ones lie outside.");
}

// The allocation's first and last rows, and those around the fault, which may be far outside it.
function rowsToShow({ allocation, offset, size }) {
  const rowOf = (at) => Math.floor(at / BYTES_PER_ROW);
  const last = rowOf(Math.max(allocation.size - 1, 0)), first = rowOf(offset), end = rowOf(offset + Math.max(size, 1) - 1);
  const rows = new Set([0, last]);
  for (let step = -ROWS_AROUND_CULPRIT; step <= ROWS_AROUND_CULPRIT; step += 1) {
    const row = first + step;
    if ((0 <= row && row <= last) || (first <= row && row <= end)) rows.add(row);
  }
  return [...rows].filter((row) => Number.isSafeInteger((row + 1) * BYTES_PER_ROW)).sort((a, b) => a - b);
}

function drawByte(line, allocation, at) {
  const byte = allocation.bytes[at];
  if (at < 0 || at >= allocation.size) return add(line, "td", "outside", "·");
  if (byte === undefined) return add(line, "td", "", "…"); // it was not kept
  if (byte.value === null) return add(line, "td", "uninitialised", "__");
  const cell = add(line, "td", byte.provenance === null ? "" : "pointer", byte.value.toString(16).padStart(2, "0"));
  if (byte.provenance !== null) add(cell, "small", "", `→${byte.provenance}`);
  return cell;
}
