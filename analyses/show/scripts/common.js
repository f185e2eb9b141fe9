// The model, and what every pane needs. Text from the shader only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const model = JSON.parse(byId("model").textContent);
const rows = model.rows;
const KINDS = ["finding", "race", "dead", "divergent", "induction", "invariant", "loop"];

function html(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const hint = (text) => html("p", "hint", text);
const badge = (note) => html("span", `badge ${note.kind}`, note.label);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
const functionOf = (row) => model.functions.find(({ first, last }) => first <= row && row <= last);

// Gives a class to these elements of a pane, and takes it from the others.
function highlight(pane, className, elements) {
  for (const old of pane.querySelectorAll(`.${className}`)) old.classList.remove(className);
  for (const element of elements) element?.classList.add(className);
}

// Scrolls the pane alone, and only if the element is out of view.
function reveal(pane, element, sideways = false) {
  if (!element) return;
  const outer = pane.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.top + pane.clientHeight) {
    pane.scrollTop += inner.top - outer.top - pane.clientHeight / 3;
  }
  if (sideways && (inner.left < outer.left || inner.right > outer.left + pane.clientWidth)) {
    pane.scrollLeft += inner.left - outer.left - (pane.clientWidth - inner.width) / 2;
  }
}

// Fills a pane with lines of code, in chunks whose size is known before they are laid out.
function fillWithLines(pane, lines) {
  const chunks = document.createDocumentFragment();
  for (let start = 0; start < lines.length; start += 100) {
    const some = lines.slice(start, start + 100);
    const widths = some.map((line) => line.textContent.replaceAll("\t", "    ").length);
    const chunk = html("div", "chunk", ...some);
    chunk.style.height = `calc(${some.length} * var(--row))`;
    chunk.style.width = `${Math.max(...widths) + 14}ch`;
    chunks.append(chunk);
  }
  pane.replaceChildren(chunks);
}
