// Keeps the panes on one selection, and says what is known of it.

const chosen = { row: 0, related: [], func: null };

function whereIs(row) {
  const { place, own, block } = rows[row];
  return place ? `line ${place[1]}` : (own ?? `block ${rows[block]?.own ?? ""}`);
}

function chooseRow(row) {
  const { place } = rows[row];
  choose(row, place ? sourcePane.rowsAt[place[0]].get(place[1]) : [], [row]);
}

function chooseLine(file, line) {
  const here = sourcePane.rowsAt[file].get(line);
  // A label or a jump only inherits the line before it.
  const row = here.find((at) => rows[at].notes?.some((note) => !note.minor));
  choose(row ?? here.find((at) => rows[at].computes) ?? here[0], here, here);
}

function choose(row, related, described) {
  Object.assign(chosen, { row, related });
  const func = functionOf(row) ?? chosen.func;
  if (func !== chosen.func) {
    chosen.func = func;
    graphPane.open(func);
    pressurePane.open(func);
  }
  sourcePane.show(rows[row].place);
  irPane.show(row, related);
  if (func) {
    graphPane.show(row, related);
    pressurePane.show(row);
  }
  describe(row, described);
}

function uniformity({ divergent, scope }) {
  return [
    divergent && `Some invocations of a ${divergent} may run this without the others.`,
    scope === "none" && "Its value may differ in each invocation.",
    scope && scope !== "none" && `Its value is uniform over a ${scope}.`,
  ].filter(Boolean);
}

function describe(row, described) {
  const { place } = rows[row];
  byId("place").textContent = place ? `${model.files[place[0]].path}:${place[1]}` : "";
  const all = described.flatMap((at) => (rows[at].notes ?? []).map((note) => [at, note]));
  const major = all.filter(([, note]) => !note.minor);
  const paragraphs = (major.length ? major : all).map(([at, note]) => {
    const links = (note.links ?? []).map((other) => {
      const link = html("button", "", whereIs(other));
      link.onclick = () => chooseRow(other);
      return link;
    });
    const code = html("code", "", irPane.text(at));
    return html("p", "", badge(note), code, html("br"), note.text, ...links);
  });
  if (!paragraphs.length) {
    paragraphs.push(html("p", "", html("code", "", irPane.text(row))), hint("No finding here."));
  }
  byId("details").replaceChildren(...paragraphs.slice(0, 100), ...uniformity(rows[row]).map(hint));
}

// A button for each kind of finding, which steps through them; back with Shift.
function listFindings() {
  const nouns = {
    finding: "finding",
    race: "racing instruction",
    dead: "dead write",
    divergent: "divergent jump",
    loop: "loop",
    invariant: "invariant",
    induction: "induction variable",
  };
  for (const [kind, noun] of Object.entries(nouns)) {
    const found = range(0, rows.length - 1).filter((at) =>
      rows[at].notes?.some((note) => note.kind === kind),
    );
    // "0 findings" would be untrue beside a dead write, and most shaders have no shared memory.
    if (!found.length && (kind === "finding" || kind === "race")) continue;
    const button = html("button", kind, counted(found.length, noun));
    button.disabled = !found.length;
    button.title = "Go to the next one; with Shift, to the one before";
    button.onclick = ({ shiftKey }) => {
      const next = found.find((at) => at > chosen.row) ?? found[0];
      chooseRow(shiftKey ? (found.findLast((at) => at < chosen.row) ?? found.at(-1)) : next);
    };
    byId("findings").append(button);
  }
}

function start() {
  const facts = [model.stage, counted(model.instructions, "instruction")];
  if (!model.files.length) {
    facts.push("no line information");
    byId("source-pane").hidden = true;
    document.querySelector("main").classList.add("without-source");
  }
  byId("summary").textContent = facts.filter(Boolean).join(" · ");
  byId("details").onclick = irPane.follow;
  listFindings();
  sourcePane.start();
  irPane.start();
  if (model.files.length) sourcePane.open(0);
  if (model.functions.length) {
    graphPane.start();
    pressurePane.start();
  }
  chooseRow(model.start);
  byId("details").replaceChildren(
    hint("Click a source line, an instruction, a block or the plot."),
  );
}

start();
