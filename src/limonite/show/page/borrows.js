// Loans, drawn as bars beside the source, and the errors in which they are blamed.

function drawBorrows(bodies) {
  // For each line of the source, the lanes beside it that are taken; and the last step's number.
  const sheet = { lanes: new Map(), steps: 0 };
  const loansOf = (body) => body.children.flatMap((part) => part.children).filter((row) => row.kind === "loan");
  for (const loan of bodies.flatMap(loansOf).filter(isBlamed)) drawConflicts(loan, sheet);
  for (const body of bodies) drawBodyBorrows(body, sheet);
  const count = [...sheet.lanes.values()].reduce((most, taken) => Math.max(most, ...taken), -1) + 1;
  sourcePane.style.setProperty("--lanes", count);
}

function clearLoans() {
  for (const piece of sourcePane.querySelectorAll(".span")) piece.remove();
  for (const word of sourcePane.querySelectorAll(".step")) {
    word.classList.remove("step", "loan", "conflict", "later-use");
    delete word.dataset.step;
  }
  sourcePane.style.removeProperty("--lanes");
}

const isBlamed = (loan) => loan.children.some((row) => row.kind === "conflict");

// The borrow, each conflict and each later use, numbered alike on both sides.
function drawConflicts(loan, sheet) {
  const story = add(stagePane, "div", "story"), { place, is_mutable, is_temporary } = loan.facts;
  const borrowed = `${is_temporary ? "a temporary" : `\`${place}\``} is borrowed${is_mutable ? " mutably" : ""}`;
  for (const row of [{ ...loan, text: borrowed }, ...loan.children.filter((each) => each.kind !== "note")]) {
    sheet.steps += 1;
    linkToSource(add(story, "div", `step ${row.kind}`, row.text), row).dataset.step = sheet.steps;
    const source = row.lo < 0 ? [] : elementsAt(row);
    for (const word of source) word.classList.add("step", row.kind);
    if (source.length) source[0].dataset.step = [source[0].dataset.step, sheet.steps].filter(Boolean).join();
  }
}

function drawBodyBorrows(body, sheet) {
  linkToSource(drawRow(stagePane, body), body);
  for (const part of body.children) {
    if (part.children[0]?.kind !== "loan") {
      addDetails(part.text, part.children).parentElement.style.marginLeft = "2ch";
      continue;
    }
    for (const loan of part.children.filter((each) => isOn("temporaries") || !each.facts.is_temporary || isBlamed(each))) {
      const element = add(stagePane, "div", "row wraps", "  ");
      add(element, "span", loan.facts.is_mutable ? "swatch mutable" : "swatch");
      const [borrow, extent] = loan.text.split("  ");
      addCode(element, borrow);
      add(element, "span", "comment", `  ${extent}`);
      if (isBlamed(loan)) add(element, "span", "alarm", "  in\u00a0conflict");
      element.title = loan.children[0]?.text ?? "";
      linkToSource(element, loan, drawLoanBar(loan, sheet.lanes));
    }
  }
}

// Gives the bar's pieces, one for each line.
function drawLoanBar(loan, lanes) {
  const { lines, location, is_mutable } = loan.facts;
  const beside = linesByFile.get(location?.file)?.slice(lines[0] - 1, lines.at(-1));
  if (!beside || lines.length === 0) return [];
  let lane = 0;
  while (beside.some((line) => lanes.get(line)?.includes(lane))) lane += 1;
  const clashes = loan.children.filter((row) => row.kind === "conflict").map((row) => wordsAt(row)[0]?.line);
  return beside.map((line, at) => {
    const number = lines[0] + at, piece = add(line.element, "i", "span");
    lanes.set(line, [...(lanes.get(line) ?? []), lane]);
    const marks = {
      mutable: is_mutable,
      gap: !lines.includes(number),
      made: number === location.line,
      clash: clashes.includes(line),
      first: at === 0,
      last: at === beside.length - 1,
    };
    piece.classList.add(...Object.keys(marks).filter((mark) => marks[mark]));
    piece.style.setProperty("--lane", lane);
    piece.title = loan.text;
    return piece;
  });
}
