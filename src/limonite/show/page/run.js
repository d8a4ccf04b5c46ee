// The end of the program's run.

const BYTES_PER_ROW = 8;
const ROWS_AROUND_CULPRIT = 4; // on either side, in a large allocation

function drawRun(run) {
  if (run.status === null) {
    add(stagePane, "p", "hint", `It was stopped with no fault so far, at this page's limit of ${run.limits}. \`limonite interpret\` runs it to its end.`);
  } else if (run.messages.length === 0) {
    add(stagePane, "p", "hint", `It ended with status ${run.status}, and had no undefined behaviour.`);
  }
  if (run.culprit) drawCulprit(run);
  drawMessages(treeOf(run.messages));
  for (const stream of ["stdout", "stderr"].filter((each) => run[each].parts[0])) {
    const { parts: [start, end], leftOut } = run[stream];
    add(stagePane, "div", "heading", stream);
    add(stagePane, "pre", "output", start);
    if (leftOut === 0) continue;
    add(stagePane, "p", "hint", `… ${leftOut.toLocaleString("en")} bytes are left out here. \`limonite interpret\` prints them all.`);
    add(stagePane, "pre", "output", end);
  }
  const [fault] = treeOf(run.messages);
  if (fault?.lo >= 0) {
    light(elementsAt(fault));
    if (!view.at) reveal(elementsAt(fault)[0], sourcePane);
  }
}

function drawCulprit(run) {
  const { allocation, offset, size, allocatedAt, freedAt } = run.culprit, figure = add(stagePane, "figure");
  const state = allocation.is_live ? "" : ", freed";
  add(figure, "figcaption", "", `allocation ${allocation.number}: ${allocation.kind}, size ${allocation.size}, ` +
    `align ${allocation.align}, at 0x${allocation.address.toString(16)}${state}`);
  for (const [event, [lo, hi], location] of [
    ["allocated", allocatedAt, allocation.allocated_at],
    ["freed", freedAt, allocation.freed_at],
  ]) {
    if (location) linkToSource(add(figure, "div", "row note wraps", `${event} at ${location.file}:${location.line}:${location.column}`), { lo, hi });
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
      drawByte(line, run.culprit, at).classList.toggle("culprit", offset <= at && at < offset + size);
    }
    last = row;
  }
  if ((last + 1) * BYTES_PER_ROW < allocation.size) add(add(table, "tr"), "td", "position", "⋮");
  add(figure, "div", "hint", "Red marks the bytes at fault. Hatched bytes are uninitialised, blue ones are part of a pointer, and dashed ones lie outside.");
}

// The allocation's first row, and those around the fault. If that is outside it, also its last row.
function rowsToShow({ allocation, bytes, offset, size }) {
  const rowOf = (at) => Math.floor(at / BYTES_PER_ROW);
  const last = rowOf(Math.max(allocation.size - 1, 0)), first = rowOf(offset), end = rowOf(offset + Math.max(size, 1) - 1);
  const rows = new Set(last * BYTES_PER_ROW in bytes ? [0, last] : [0]);
  for (let step = -ROWS_AROUND_CULPRIT; step <= ROWS_AROUND_CULPRIT; step += 1) {
    const row = first + step;
    if ((0 <= row && row <= last) || (first <= row && row <= end)) rows.add(row);
  }
  return [...rows].filter((row) => Number.isSafeInteger((row + 1) * BYTES_PER_ROW)).sort((a, b) => a - b);
}

function drawByte(line, { allocation, bytes }, at) {
  const byte = bytes[at];
  if (at < 0 || at >= allocation.size) return add(line, "td", "outside", "·");
  if (byte.value === null) return add(line, "td", "uninitialised", "__");
  const cell = add(line, "td", byte.provenance === null ? "" : "pointer", byte.value.toString(16).padStart(2, "0"));
  if (byte.provenance !== null) add(cell, "small", "", `→${byte.provenance}`);
  return cell;
}
