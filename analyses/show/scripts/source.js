// The source pane.

const sourcePane = {
  element: byId("source"),
  file: null,
  lines: new Map(),

  // For each file, the rows of each line.
  rowsAt: model.files.map(() => new Map()),

  start() {
    rows.forEach(({ place }, row) => {
      if (!place) return;
      const lines = this.rowsAt[place[0]];
      if (!lines.has(place[1])) lines.set(place[1], []);
      lines.get(place[1]).push(row);
    });
    byId("files").append(...model.files.map(({ path }) => html("option", "", path)));
    byId("files").onchange = (event) => this.open(event.target.selectedIndex);
    this.element.onclick = (event) => {
      const line = event.target.closest(".row:not(.idle)");
      if (line) chooseLine(this.file, Number(line.dataset.number));
    };
  },

  open(file) {
    if (file === this.file) return;
    this.file = byId("files").selectedIndex = file;
    const texts = model.files[file].lines;
    // Lines beyond the text, or of a file without any, still lead to their instructions.
    const beyond = [...this.rowsAt[file].keys()].filter((number) => number > texts.length);
    // A shader from a log keeps its line numbers, and so starts with blank lines.
    const first = texts.findIndex((text, at) => text || this.rowsAt[file].has(at + 1)) + 1 || 1;
    const numbers = [...range(first, texts.length), ...beyond.sort((a, b) => a - b)];
    this.lines = new Map(numbers.map((number) => [number, this.line(number, texts[number - 1])]));
    fillWithLines(this.element, [...this.lines.values()]);
    if (!texts.length)
      this.element.prepend(hint("The module has this file's lines, but not its text."));
  },

  line(number, text) {
    const here = (this.rowsAt[this.file].get(number) ?? []).map((row) => rows[row]);
    text ??= counted(here.length, "instruction");
    const code = text.trimStart();
    const indent = text.slice(0, text.length - code.length);
    const line = html("div", here.length ? "row" : "row idle", indent, html("span", "text", code));
    line.dataset.number = number;

    const notes = here.flatMap((row) => row.notes ?? []).filter((note) => !note.minor);
    const effects = here.filter((row) => row.effect);
    const isDead = (row) => row.notes?.some((note) => note.kind === "dead");
    line.classList.toggle("struck", effects.length > 0 && effects.every(isDead));
    // A label or a jump only inherits the line before it.
    const isParted = here.some((row) => row.divergent && !row.role);
    line.classList.toggle("parted", isParted);
    const kinds = KINDS.filter((kind) => notes.some((note) => note.kind === kind));
    if (kinds.length) line.classList.add(kinds[0]);
    // One badge for each kind, and for each check.
    const key = (note) => (note.kind === "finding" ? note.label : note.kind);
    const firsts = notes.filter((note) => notes.find((other) => key(other) === key(note)) === note);
    for (const kind of kinds)
      line.append(...firsts.filter((note) => note.kind === kind).map(badge));
    return line;
  },

  show(place) {
    if (place) this.open(place[0]);
    const line = place && this.lines.get(place[1]);
    highlight(this.element, "chosen", [line]);
    reveal(this.element, line);
  },
};
