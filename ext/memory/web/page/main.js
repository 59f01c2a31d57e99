// Joins the address, the keyboard and the panes.
import { address, ask, count, empty, filler, place } from "./base.js";
import { branches } from "./branches.js";
import { entry } from "./entry.js";
import { search, timeline, why } from "./lists.js";
import { roadmap } from "./roadmap.js";

const $ = (selector) => document.querySelector(selector);
const [view, pane, query, filter] = ["#view", "#entry", "#query", "#filter"].map($);
const [fillView, fillPane, fillBranches] = [view, pane, $("#branches")].map(filler);
const showing = {};
let pause; // in typing, after which the search starts

/** Returns the row of the entry that is shown or, failing that, the first. */
const currentRow = () => $(".row[aria-current]") ?? $(".row");

function mark(selector, isCurrent) {
  for (const element of document.querySelectorAll(selector)) element.ariaCurrent = isCurrent(element) ? "true" : null;
}

function markPlace() {
  const here = place();
  mark("nav a[data-branch]", (a) => a.dataset.branch === here.branch);
  mark("#to-roadmap", () => "roadmap" in here);
  mark("#to-timeline", () => !here.branch && viewOf(here) === timeline);
}

function viewOf(here) {
  if ("roadmap" in here) return roadmap;
  if (here.q?.trim()) return search;
  return here.file ? why : timeline;
}

async function route() {
  clearTimeout(pause);
  const { id, ...here } = place();
  document.body.classList.toggle("wide", "roadmap" in here);
  document.body.classList.toggle("reading", Boolean(id));
  if (document.activeElement !== query) query.value = here.q ?? "";
  markPlace();
  if (showing.view !== address(here)) {
    showing.view = address(here);
    showing.filled = fillView(viewOf(here)(here));
  }
  const hash = location.hash;
  await showing.filled;
  if (hash !== location.hash) return;

  const chosen = id ?? $('.row:not([data-id="roadmap"])')?.dataset.id;
  mark(".row", (row) => row.dataset.id === chosen);
  // The list is one stop for the Tab key.
  $('.row[tabindex="0"]')?.setAttribute("tabindex", -1);
  currentRow()?.setAttribute("tabindex", 0);
  await fillPane(chosen ? entry(here, chosen) : Promise.resolve(empty("no entry is chosen")));
}

function move(by) {
  const rows = [...view.querySelectorAll(".row")];
  const from = document.activeElement.closest(".row") ?? currentRow();
  const row = rows[rows.indexOf(from) + by] ?? from;
  row?.focus();
  // On a narrow screen the entry would cover the list.
  if (row && pane.offsetLeft > view.offsetLeft && row.dataset.id !== "roadmap") location.replace(row.href);
}

const keys = {
  "/": () => query.select(),
  b: () => filter.select(),
  t: () => $("#to-timeline").click(),
  r() {
    $("#to-roadmap").click();
    view.focus();
  },
  j: () => move(1),
  k: () => move(-1),
  async Escape() {
    if (!view.offsetParent) {
      $(".close").click();
      await route();
    }
    (currentRow() ?? view).focus();
  },
};

const rowKeys = {
  ArrowDown: keys.j,
  ArrowUp: keys.k,
  async Enter() {
    document.activeElement.click();
    await route();
    pane.focus();
  },
};

document.onkeydown = (event) => {
  const typing = event.target.matches("input") && event.key !== "Escape";
  const act = (event.target.matches(".row") && rowKeys[event.key]) || keys[event.key];
  if (act && !typing && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    act();
  }
};

function seek() {
  const to = address({ q: query.value.trim() || undefined });
  // All of one search is one step of the history.
  history["q" in place() ? "replaceState" : "pushState"](null, "", to);
  return route();
}
query.oninput = () => {
  clearTimeout(pause);
  pause = setTimeout(seek, 120);
};
query.form.onsubmit = async (event) => {
  event.preventDefault();
  await seek();
  currentRow()?.focus();
};

const listBranches = () => fillBranches(branches(filter.value)).then(markPlace);
filter.oninput = listBranches;
filter.onkeydown = async (event) => {
  if (event.key !== "Enter") return;
  await listBranches();
  $("#branches a")?.click();
  filter.blur();
};

$("#theme").onclick = () => {
  const { style } = document.documentElement;
  const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
};

onhashchange = route;
route();
listBranches();
ask("status").then((status) => {
  document.title = `${status.project_name} · git gcc`;
  $("#project").textContent = status.project_name;
  $("#totals").textContent = `${count(status.entries, "entry", "entries")} · ${count(status.active_branches + status.archived_branches, "branch", "branches")}`;
}, () => {}); // the view reports the same failure
