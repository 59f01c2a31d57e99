// The list of branches: those with the latest work, or those that a filter finds among all.
import { ask, count, h, hue, link, outside, set } from "./base.js";

const shown = 100;
let all;

function item(branch) {
  const label = branch.source && outside(branch.source).textContent;
  const element = link(`.${hue(branch.name)}.${branch.status}`, { branch: branch.name },
    h("bdi", branch.name),
    branch.current && h("span.mark", "current"),
    label && h("span.mark.outside", "outside"),
    h("small", branch.commit_count.toLocaleString("en")));
  return set(element, { title: label || branch.description, "data-branch": branch.name });
}

const latestFirst = (a, b) => (b.name === "main") - (a.name === "main") || Date.parse(b.last_commit ?? 0) - Date.parse(a.last_commit ?? 0);

export async function branches(filter) {
  const words = filter.trim().toLowerCase();
  const reply = await (words ? (all ??= ask("list", { limit: 0 })) : ask("list", { limit: shown }));
  const matches = reply.branches.filter((b) => `${b.name} ${b.description}`.toLowerCase().includes(words)).sort(latestFirst);
  const omitted = (reply.omitted ?? 0) + Math.max(0, matches.length - shown);
  const groups = ["active", "merged", "abandoned"].flatMap((status) => {
    const members = matches.slice(0, shown).filter((b) => b.status === status);
    return members.length ? [h("h2", status), ...members.map(item)] : [];
  });
  return h("div", groups,
    omitted && h("p", `${count(omitted, "more is", "more are")} found by name.`),
    !matches.length && h("p", "No branch matches."));
}
