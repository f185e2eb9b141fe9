// The control-flow graph of one function, at the positions that Graphviz has found.

const graphPane = {
  element: byId("graph"),
  margin: 10,
  nodes: new Map(),
  drawing: null,
  size: [1, 1],
  scale: 1,

  start() {
    byId("zoom-in").onclick = () => this.zoom(this.scale * 1.4);
    byId("zoom-out").onclick = () => this.zoom(this.scale / 1.4);
    byId("zoom-fit").onclick = () => this.zoom(Math.min(1, ...this.scalesToFit()));
    let dragged = 0;
    this.element.onmousedown = () => (dragged = 0);
    this.element.onmousemove = ({ buttons, movementX, movementY, target }) => {
      if (buttons !== 1 || target === this.element) return;
      dragged += Math.hypot(movementX, movementY);
      this.element.scrollBy(-movementX, -movementY);
    };
    this.element.onclick = (event) => {
      const target = event.target.closest("[data-row]");
      if (target && dragged < 5) chooseRow(Number(target.dataset.row));
    };
  },

  open(func) {
    const { layout } = func;
    this.nodes = new Map();
    this.drawing = null;
    if (!layout) return this.element.replaceChildren(hint(`No graph: ${func.no_layout}.`));

    const bodies = new Map(Object.keys(layout.centres).map((block) => [Number(block), []]));
    for (const row of range(func.first, func.last)) bodies.get(rows[row].block)?.push(rows[row]);
    for (const [block, body] of bodies) this.nodes.set(block, this.node(layout, block, body));
    this.size = layout.size.map((length) => length + 2 * this.margin);
    const viewBox = [-this.margin, -this.margin, ...this.size].join(" ");
    this.drawing = svg("svg", { viewBox }, this.arrow("arrow"), this.arrow("arrow-back"));
    for (const loop of func.loops) this.drawing.append(this.loop(loop, layout.loops[loop.first]));
    for (const edge of layout.edges) this.drawing.append(this.edge(edge));
    for (const node of this.nodes.values()) this.drawing.append(node);
    this.element.replaceChildren(this.drawing);
    const [across, down] = this.scalesToFit();
    this.zoom(Math.max(0.75, Math.min(1, across, down < 0.75 ? 1 : down)));
  },

  arrow(id) {
    const size = { markerWidth: 6, markerHeight: 6, markerUnits: "userSpaceOnUse" };
    const head = svg("path", { d: "M0 0L6 3L0 6z" });
    return svg("marker", { id, refX: 6, refY: 3, orient: "auto", ...size }, head);
  },

  loop({ first, label }, [[left, bottom], [right, top]]) {
    const box = svg("rect", { x: left, y: top, width: right - left, height: bottom - top, rx: 8 });
    const title = svg("text", { x: left + 7, y: top + 13 }, label);
    return svg("g", { class: "loop", "data-row": first }, box, title);
  },

  edge({ source, target, curve }) {
    const kind = target <= source ? "back" : rows[source].otherwise === target ? "otherwise" : "";
    return svg("path", { class: `edge ${kind}`, d: `M${curve[0]}C${curve.slice(1).join(" ")}` });
  },

  node(layout, block, body) {
    const [width, height] = layout.node_size;
    const [x, y] = layout.centres[block];
    const { own = "block", unreached, divergent } = rows[block];
    const classes = ["node", unreached && "unreached", divergent && "parted"].filter(Boolean);
    const line = (body.find((row) => row.place && !row.role && row.computes) ?? {}).place?.[1];
    const node = svg(
      "g",
      { class: classes.join(" "), "data-row": block },
      svg("title", {}, `${own}: ${counted(body.filter((row) => !row.role).length, "instruction")}`),
      svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 5 }),
      svg("text", { x: 7 - width / 2, y: 4 }, own.replace("block_", "b").slice(0, 7)),
      svg(
        "text",
        { class: "faint", x: width / 2 - 7, y: 4, "text-anchor": "end" },
        line ? `L${line}` : "",
      ),
    );
    node.setAttribute("transform", `translate(${x} ${y})`);
    const kinds = new Set(body.flatMap((row) => row.notes ?? []).map((note) => note.kind));
    KINDS.filter((kind) => kind !== "loop" && kinds.has(kind)).forEach((kind, at) => {
      node.append(
        svg("circle", { class: kind, cx: width / 2 - 9 - 9 * at, cy: -height / 2, r: 3.5 }),
      );
    });
    return node;
  },

  scalesToFit() {
    return [this.element.clientWidth / this.size[0], this.element.clientHeight / this.size[1]];
  },

  zoom(scale) {
    if (!this.drawing) return;
    this.scale = Math.min(scale, 4);
    this.drawing.setAttribute("width", Math.floor(this.size[0] * this.scale));
    this.drawing.setAttribute("height", Math.floor(this.size[1] * this.scale));
    reveal(this.element, this.element.querySelector(".chosen"), true);
  },

  show(row, related) {
    const nodeOf = (at) => this.nodes.get(rows[at].block);
    const node =
      nodeOf(row) ?? (rows[row].role === "heading" ? this.nodes.values().next().value : null);
    highlight(this.element, "related", related.map(nodeOf));
    highlight(this.element, "chosen", [node]);
    reveal(this.element, node, true);
  },
};
