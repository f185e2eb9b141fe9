// The IR pane.

const irPane = {
  element: byId("ir"),
  lines: [],

  start() {
    const names = [...model.functions.map(({ name }) => name), "(declarations)"];
    const firsts = [...model.functions.map(({ first }) => first), model.declarations];
    byId("functions").append(...names.map((name) => html("option", "", name)));
    byId("functions").onchange = (event) => chooseRow(firsts[event.target.selectedIndex]);
    byId("names").onchange = () => {
      this.draw();
      this.show(chosen.row, chosen.related);
    };
    this.element.onclick = this.follow;
    this.element.onkeydown = (event) => {
      const row = chosen.row + { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (!rows[row]) return;
      event.preventDefault();
      chooseRow(row);
    };
    this.draw();
  },

  follow(event) {
    const target = event.target.closest("[data-goto], [data-row]");
    if (target) chooseRow(Number(target.dataset.goto ?? target.dataset.row));
  },

  draw() {
    this.lines = rows.map((row, at) => {
      const indent = row.role === "heading" || row.role === "label" ? "" : "  ";
      const line = html("div", `row ${row.role ?? ""}`, indent, this.text(at));
      line.dataset.row = at;
      line.dataset.number = row.place?.[1] ?? "";
      if (rows[row.block]?.unreached) line.classList.add("unreached");
      line.classList.toggle("parted", Boolean(row.divergent));
      if (row.path) line.append(html("span", "comment", `  ; ${row.path}`));
      if (row.notes) {
        line.classList.add(row.notes[0].kind);
        const isDead = row.notes.some((note) => note.kind === "dead");
        line.classList.toggle("struck", isDead);
        line.append(...row.notes.map(badge));
      }
      return line;
    });
    fillWithLines(this.element, this.lines);
  },

  // A row's text, in which each id leads to its definition.
  text(at) {
    const withNames = byId("names").checked;
    const parts = rows[at].parts.map((part) => {
      if (typeof part === "string") return part;
      const { own, alias, style } = rows[part];
      const isNamed = withNames && alias && (part !== at || style === "name");
      const link = html("span", isNamed ? style : "", isNamed ? alias : own);
      if (isNamed) link.title = own;
      if (part !== at) link.dataset.goto = part;
      return link;
    });
    return html("span", "text", ...parts);
  },

  show(row, related) {
    highlight(
      this.element,
      "related",
      related.map((other) => this.lines[other]),
    );
    highlight(this.element, "chosen", [this.lines[row]]);
    reveal(this.element, this.lines[row]);
    const index = model.functions.indexOf(functionOf(row));
    byId("functions").selectedIndex = index < 0 ? model.functions.length : index;
  },
};
