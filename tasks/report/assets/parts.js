// Loading data, and the pieces that pages are made of. Text is only ever added as text.

const loading = new Map();
function load(name) {
  if (!loading.has(name)) {
    loading.set(name, new Promise((resolve, reject) => {
      const script = el("script", { src: `files/${name}` });
      script.onload = () => resolve(script.provided);
      script.onerror = () => { loading.delete(name); reject(new Error(name)); };
      document.head.append(script);
    }));
  }
  return loading.get(name);
}
window.provide = (data) => { document.currentScript.provided = data; };

const rowsOf = (table) =>
  table ? table.rows.map((row) => Object.fromEntries(table.columns.map((key, at) => [key, row[at]]))) : [];

function el(tag, attributes = {}, ...children) {
  const isSvg = tag === "svg" || tag === "polyline";
  const node = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else if (value != null && value !== false) node.setAttribute(key, value);
  }
  node.append(...children.flat(2).filter((child) => child != null && child !== false));
  return node;
}

const href = (place) =>
  `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value != null && value !== ""))}`;
const section = (title, ...children) => el("section", {}, el("h2", {}, title), children);
const soft = (text) => el("p", { class: "soft" }, text);

// `options` are pairs of value and words.
function chooser(title, options, chosen, onchoose) {
  const choices = options.map(([value, words]) => el("option", { value, selected: String(value) === String(chosen) }, words));
  return el("label", {}, title, el("select", { name: title, onchange: (event) => onchoose(event.target.value) }, choices));
}

// A column has a `title`, `cell(row)`, and perhaps a `style`.
function table(columns, rows, head = (column) => el("th", { class: column.style, scope: "col" }, column.title)) {
  const line = (row) => el("tr", {}, columns.map((column) => el("td", { class: column.style }, column.cell(row))));
  return el("table", {}, el("thead", {}, el("tr", {}, columns.map(head))), el("tbody", {}, rows.map(line)));
}

const shown = (key, row) => (row[key] == null ? NONE : RATINGS[key].show(row[key]));

function move(places) {
  if (!places) return "";
  const [way, arrow] = places > 0 ? ["up", "\u25b2"] : ["down", "\u25bc"];
  return el("span", { class: way, role: "img", "aria-label": `${way} ${Math.abs(places)}` }, `${arrow}${Math.abs(places)}`);
}
