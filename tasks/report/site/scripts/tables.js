// Sorting, searching and saving any table.

import { asked, choose, onChoice } from "./address.js";
import { all, el, one, view } from "./dom.js";

const BEST_IS_LOW = ["rank", "pos", "seed", "overall", "gb", "team", "group"];
const OTHER_LETTERS = { ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ı: "i", ß: "ss", ς: "σ" };
const firstOrder = new WeakMap();

function valueOf(cell) {
  const text = cell.dataset.sort ?? cell.firstChild?.textContent ?? "";
  if (cell.matches(".team, .text") || text === "") return text;
  if (cell.matches(".form")) return all(".W", cell).length - all(".L", cell).length;
  const [, wins, rest] = text.match(/^(\d+)-(.*)/) ?? [];
  return wins ? wins - parseInt(rest, 10) / 1000 : parseFloat(text.replace("1M", "1e6").replace(/[^\d.e-]|over|under/g, "")) || 0;
}

function sortTable(table) {
  const [wanted, body] = [asked("sort") ?? "", table.tBodies[0]];
  const [key, way] = wanted[0] === "-" ? [wanted.slice(1), -1] : [wanted, 1];
  const heads = all("thead th", table);
  const at = heads.findIndex((head) => head.dataset.key === key);
  heads.forEach((head, n) => (n === at ? head.setAttribute("aria-sort", way > 0 ? "ascending" : "descending") : head.removeAttribute("aria-sort")));
  if (!firstOrder.has(table)) firstOrder.set(table, [...body.rows]);
  if (at < 0 && !table.dataset.wasSorted) return;
  table.dataset.wasSorted = "yes";
  const rows = firstOrder.get(table).map((row) => [row, at < 0 ? "" : valueOf(row.cells[at])]);
  // Blanks come last, either way.
  rows.sort(([, a], [, b]) => (a === "") - (b === "") || way * (typeof a === "string" ? a.localeCompare(b) : a - b));
  body.append(...rows.map(([row]) => row));
}

export const sortTables = () => all("table").filter((table) => one("th button", table)).forEach(sortTable);

function sortBy(key) {
  const [first, second] = BEST_IS_LOW.includes(key) ? [key, `-${key}`] : [`-${key}`, key];
  choose({ sort: asked("sort") === first ? second : first });
  sortTables();
}

// Returns what says whether a team's search words have all that was typed.
export function matcher(text) {
  const typed = text.normalize("NFKD").toLowerCase().replace(/[\p{M}'’.&]/gu, "").replace(/./gu, (letter) => OTHER_LETTERS[letter] ?? letter);
  const words = typed.match(/[\p{L}\p{N}_]+/gu) ?? [];
  return (own) => words.every((word) => ` ${own}`.includes(` ${word}`)) || ` ${own}`.includes(` ${words.join("")}`);
}

export function filter() {
  const [isFound, group] = [matcher(asked("search") ?? ""), asked("group")];
  for (const row of all("[data-search], .pick")) {
    row.hidden = !(row.matches(".pick") || isFound(row.dataset.search)) || (group !== null && !row.dataset.parts?.includes(`|${group}|`));
  }
  for (const list of all(".list")) list.hidden = Boolean(one("[data-search]", list)) && !one("[data-search]:not([hidden])", list);
  one("#nothing")?.remove();
  if (!one("[data-search]:not([hidden])")) view.append(el("p", { id: "nothing", class: "notice", role: "status" }, "No team matches."));
}

// What is on the page: its filter, its order and its headings.
function save(tables, day) {
  // A spreadsheet would run text that starts like a formula.
  const field = (text) => `"${(/^[=+\-@\t\r]/.test(text) && !/^[+-][\d.,]+$/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
  const textOf = (cell) => (cell.matches(".form") ? cell : cell.firstChild)?.textContent.replace("▲", "+").replace("▼", "-") ?? "";
  const lines = [];
  const picks = view?.matches(".picked") && view.dataset.picks;
  let heads;
  for (const table of tables) {
    const [first, ...rest] = all("tr", table).filter((row) => row.offsetParent).map((row) => [...row.cells].filter((cell) => !(picks && cell.matches(".fixed"))).map(textOf));
    const list = tables.length > 1 && (one("h2", table.closest("section"))?.textContent ?? "");
    const more = [list !== false && ["Table", list], day && ["As of", day], picks && ["Supposing", picks]].filter(Boolean);
    if (first && String(first) !== heads) lines.push([...first, ...more.map(([title]) => title)]);
    heads = String(first ?? heads);
    lines.push(...rest.map((row) => [...row, ...more.map(([, value]) => value)]));
  }
  const text = lines.map((line) => `${line.map(field).join(",")}\n`).join("");
  const name = [document.title, asked("group"), day, picks && "with picks"].filter(Boolean).join(" ").replace(/[^\p{L}\p{N}]+/gu, "-");
  el("a", { href: URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" })), download: `${name}.csv` }).click();
}

export const saveButton = (day) => el("p", { class: "save" }, el("button", { type: "button", "data-save": day }, "Download this view"));

// Headings can stick to the top of the window only where their table need not scroll sideways.
const fitting = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const box = target.closest(".scroll");
    box.classList.toggle("fits", box.firstElementChild.offsetWidth <= box.offsetWidth);
  }
});

// Call it again whenever tables have been drawn.
export function enliven() {
  for (const table of all("table").filter((each) => !each.closest(".beside, .card"))) {
    for (const head of all("th[data-key]", table).filter((each) => !one("button", each))) {
      head.replaceChildren(el("button", { type: "button" }, head.textContent));
      head.firstChild.onclick = () => sortBy(head.dataset.key);
    }
    sortTable(table);
    [table, table.parentElement].forEach((node) => fitting.observe(node));
  }
  for (const button of all("[data-save]")) {
    button.hidden = false;
    button.onclick = () => save(all("table", button.closest("section, #view")).filter((table) => !table.closest("#field")), button.dataset.save);
  }
  if (one("[name=search], [name=group]")) filter();
}

export function startTables() {
  for (const name of ["search", "group"].filter((each) => one(`[name=${each}]`))) {
    one(`[name=${name}]`).value = asked(name) ?? "";
    onChoice(name, (value) => { choose({ [name]: value }); filter(); });
  }
  one(".controls")?.removeAttribute("hidden");
  enliven();
}
