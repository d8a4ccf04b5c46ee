// Layouts and vtables.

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
    figure.style.setProperty("--names", `min(${longest + 2}ch, 35%)`);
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
    for (const remark of rows) add(figure, "p", "hint", remark.text);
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
