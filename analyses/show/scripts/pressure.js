// Register pressure along one function, in the order of the IR.

const pressurePane = {
  element: byId("pressure"),
  left: 44,
  func: null,
  cursor: null,
  step: 1,

  start() {
    const rowAt = (event) => {
      const x = event.clientX - this.element.getBoundingClientRect().left - this.left;
      const { first, last } = this.func;
      return Math.min(last, first + Math.max(0, Math.floor(x / this.step)));
    };
    this.element.onclick = (event) => chooseRow(rowAt(event));
    this.element.onmousemove = (event) => this.read(rowAt(event));
    this.element.onmouseleave = () => this.read(chosen.row);
    byId("peak").onclick = () => chooseRow(this.func.peak.row);
    new ResizeObserver(() => {
      this.open(this.func);
      this.show(chosen.row);
    }).observe(this.element);
  },

  open(func) {
    this.func = func;
    const { first, pressure, peak } = func;
    const slots = counted(peak.vec4_slots, "vec4 slot");
    byId("peak").textContent = `peak: ${counted(peak.components, "component")}, ${slots}`;

    const { clientWidth: width, clientHeight: height } = this.element;
    const [top, bottom, right] = [12, height - 10, width - 12];
    const most = pressure.reduce((a, b) => Math.max(a, b), 1);
    this.step = (right - this.left) / pressure.length;
    const x = (row) => this.left + (row - first) * this.step;
    const y = (components) => bottom - ((bottom - top) * components) / most;

    const plot = svg("svg", { width, height });
    for (const loop of func.loops) {
      const band = { x: x(loop.first), y: 0, width: x(loop.last + 1) - x(loop.first), height };
      plot.append(svg("g", { class: "loop" }, svg("rect", band)));
    }
    for (const level of new Set([0, Math.round(most / 2), most])) {
      plot.append(
        svg("path", { class: "grid", d: `M${this.left} ${y(level)}H${right}` }),
        svg(
          "text",
          { class: "faint", x: this.left - 6, y: y(level) + 4, "text-anchor": "end" },
          level,
        ),
      );
    }
    const steps = pressure.map((components, at) => `V${y(components)}H${x(first + at + 1)}`);
    this.cursor = svg("path", { class: "cursor", d: `M0 0V${height}` });
    plot.append(
      svg("path", { class: "area", d: `M${this.left} ${bottom}${steps.join("")}V${bottom}` }),
    );
    plot.append(this.cursor);
    this.element.replaceChildren(plot);
  },

  read(row) {
    const components = this.func.pressure[row - this.func.first];
    const isHere = components !== undefined;
    byId("reading").textContent = isHere ? `${components} live at ${whereIs(row)}` : "";
  },

  show(row) {
    const x =
      functionOf(row) === this.func ? this.left + (row - this.func.first + 0.5) * this.step : -9;
    this.cursor.setAttribute("transform", `translate(${x})`);
    this.read(row);
  },
};
