"use strict";
// Lists the trials behind the figure that the address names. Data only ever becomes text.
const byId = (id) => document.getElementById(id);
const { rows, selections } = JSON.parse(byId("data").textContent);
const ROLES = ["yes", "no", "unknown"];
const PAGE = 100;
let chosen = [];
let limit = PAGE;

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function draw() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  const fitting = chosen.filter(([row]) => {
    const text = row.slice(1).join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
  byId("rows").replaceChildren();
  for (const [[link, name, arm, outcome, time, notes], role] of fitting.slice(0, limit)) {
    const line = add(byId("rows"), "tr");
    const title = add(add(line, "td"), link ? "a" : "span", name);
    if (link) title.href = link;
    add(line, "td", arm);
    add(add(line, "td"), "span", outcome).className = `chip ${outcome}`;
    for (const text of role ? [time, notes, role] : [time, notes]) add(line, "td", text);
  }
  byId("count").textContent = `${Math.min(limit, fitting.length)} of ${fitting.length} shown`;
  byId("more").hidden = fitting.length <= limit;
}

function follow() {
  const name = /^#trials-(\d+|all)$/.exec(location.hash)?.[1];
  const [title, ...groups] = selections[name] ?? [];
  chosen = title
    ? groups.flatMap((numbers, role) => numbers.map((number) => [rows[number], ROLES[role]]))
    : rows.map((row) => [row]);
  byId("selection").textContent = title ?? "All trials";
  byId("all").hidden = byId("role").hidden = !title;
  byId("filter").value = "";
  limit = PAGE;
  draw();
  if (name) {
    byId("traces").scrollIntoView();
    byId("selection").focus({ preventScroll: true });
  }
}

byId("filter").addEventListener("input", draw);
byId("more").addEventListener("click", () => {
  limit += 5 * PAGE;
  draw();
});
addEventListener("hashchange", follow);
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((it) => (it.open = true)));
byId("browser").hidden = false;
follow();
