// The views that list entries: the timeline, and the results of search and why.
import { ask, count, day, empty, failure, h, hour, hue, link, marks, set } from "./base.js";
import { drawRow, width } from "./graph.js";

const heading = (title, note) => h("div.heading", h("h1", title), h("p", note));

function row(here, entry, time, ...more) {
  const [subject] = entry.message.split("\n");
  const to = entry.id === "roadmap" ? { roadmap: "" } : { ...here, id: entry.id };
  const branch = entry.branch && h(`bdi.branch.${hue(entry.branch)}`, entry.branch);
  const element = link(".row", to, h("div.body",
    h("div.line", h("bdi.subject", subject), time),
    h("div.facts", branch, entry.type && h("span", entry.type), marks(entry)),
    more.map((text) => text && text !== subject && h("p.snippet", text))));
  element.classList.toggle("void", Boolean(entry.superseded || entry.forgotten));
  return set(element, { "data-id": entry.id, tabindex: -1 });
}

export async function timeline(here) {
  const rows = h("div.timeline");
  const older = h("button.older", "Older entries");
  let last;
  let lanes = 1;

  async function extend() {
    const page = await ask("timeline", { branch: here.branch, before: last?.id, lanes: last?.graph.below });
    for (const entry of page.rows) {
      const date = day(entry.timestamp);
      const time = h("time", (!last || date !== day(last.timestamp)) && h("b", date), hour(entry.timestamp));
      const element = row(here, entry, time);
      element.prepend(drawRow(entry.graph, last?.graph.below ?? [], !page.more && entry === page.rows.at(-1)));
      rows.append(element);
      lanes = Math.max(lanes, entry.graph.lanes.length, entry.graph.below.length);
      last = entry;
    }
    rows.style.setProperty("--graph", width(lanes) + "px");
    older.hidden = !page.more;
  }

  await extend();
  const watch = new IntersectionObserver((seen) => seen.at(-1).isIntersecting && older.click(), { root: document.querySelector("main"), rootMargin: "600px" });
  older.onclick = async () => {
    older.disabled = true;
    watch.disconnect();
    await extend().catch((error) => older.replaceWith(failure(error)));
    older.disabled = false;
    watch.observe(older); // afresh, as fast scrolling can keep it in sight throughout
  };
  watch.observe(older);
  return h("div",
    here.branch ? heading(here.branch, "and all that it builds on") : heading("Timeline", "every branch, newest first"),
    last ? rows : empty("nothing is here yet", "save a checkpoint with 'git gcc commit -m MESSAGE'."),
    older);
}

const limit = 50;

function found(here, title, { results }, hint) {
  return h("div",
    heading(title, results.length === limit ? `the best ${limit}` : count(results.length, "result", "results")),
    results.map((entry) => row(here, entry, h("time", day(entry.timestamp)), entry.snippet, entry.outcome)),
    !results.length && empty("nothing was found", hint));
}

export const search = async (here) => found(here, "Search", await ask("search", { query: here.q, limit }), "search matches words, not meaning: try others.");

export const why = async (here) => found(here, here.file, await ask("why", { path: here.file, limit }), "no checkpoint names this file.");
