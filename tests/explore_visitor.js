// Uses the explorer's page as a reader would, and leaves what it saw for test_explore.py.
(() => {
  const seen = { errors: [], linked: {} };
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((each) => each.textContent);
  const withText = (selector, text) => all(selector).find((each) => each.textContent.includes(text));
  const rest = () => new Promise((resolve) => setTimeout(resolve, 500));
  const point = (element) => {
    element.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
    return rest();
  };
  const open = (tab) => {
    all("nav button").find((each) => each.textContent === tab).click();
    return rest();
  };
  const word = (line, text) => [...all(".line")[line - 1].children].findLast((each) => each.textContent === text);

  async function isLinked() {
    for (const element of all("#stage .row, #stage .cell, #stage tr, #stage pre").slice(0, 12)) {
      await point(element);
      if (element.closest(".lit") && all("#source .lit").length) return true;
    }
    return false;
  }

  function overlaps(boxes) {
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes.filter((box, at) => boxes.slice(0, at).some((other) => meet(box, other))).length;
  }

  async function visit() {
    seen.firstTab = texts("nav [aria-current=true]")[0];
    seen.lines = texts(".line");
    seen.foreignElements = 0;
    for (const tab of texts("nav button")) {
      await open(tab);
      seen.linked[tab] = await isLinked();
      for (const box of all("#controls input")) box.click();
      for (const details of all("#stage details")) details.open = true;
      await rest();
      seen.foreignElements += all("section :is(img, script, b)").length;
    }
    seen.title = document.title;

    await open("types");
    await point(word(6, "7"));
    seen.typeOfSeven = texts("#stage .lit").join();
    await point(withText("#stage .row", "&mut lump.grams"));
    seen.sourceOfBorrow = texts("#source .lit").join("");

    await open("layout");
    await point(word(17, "wet"));
    seen.cellOfWet = texts("#stage .lit").join();

    await open("mir");
    withText("#controls label", "unwinding").click();
    const boxes = all(".block").map((each) => each.getBoundingClientRect());
    seen.graph = { overlaps: overlaps(boxes), backEdges: all("path.back").length };
    await point(word(4, "grams"));
    seen.turnedTo = document.querySelector("select").value;

    await open("borrows");
    await point(withText("#stage .row", "mut lump.grams"));
    seen.loanLines = all(".span.lit").map((each) => Number(each.parentElement.dataset.number));

    await open("run");
    seen.bytes = texts(".memory td:not(.position)");
    seen.bytesAtFault = all(".culprit").length;
    seen.stdout = texts(".output")[0];
  }

  window.addEventListener("error", (event) => seen.errors.push(event.message));
  window.addEventListener("load", async () => {
    await visit().catch((failure) => seen.errors.push(failure.stack));
    const report = document.body.appendChild(document.createElement("output"));
    Object.assign(report, { id: "seen", textContent: JSON.stringify(seen) });
  });
})();
