// One entry, whole.
import { ask, day, h, hour, hue, link, marks } from "./base.js";

const section = (title, content) => content && h("section", h("h3", title), content);

const list = (tag, items) => items?.length && h(tag, items.map((item) => h("li.text", item)));

const pairs = (selector, entries) => {
  const given = entries.filter(([, value]) => value);
  return given.length && h("dl" + selector, given.flatMap(([label, value]) => [h("dt", label), h("dd.text", value)]));
};

function file({ path, hash, stale }) {
  const state = stale ? h("span.mark.stale", "changed since") : h(hash ? "span.same" : "span", hash ? "unchanged" : "not compared");
  return h("li", link("", { file: path }, h("bdi", path)), state);
}

export async function entry(here, id) {
  const { entry: e } = await ask("show", { id });
  const others = (ids) => ids && h("span.ids", ids.map((other) => link("", { ...here, id: other }, other)));
  const [subject, ...rest] = e.message.split("\n");
  const body = [rest.join("\n").trim(), e.summary].filter(Boolean).join("\n");
  const { head, branch, worktree, files } = e.code;
  const trace = e.ota_log;
  return h(e.source ? "div.quoted" : "div",
    h("div.facts", link(".close", here, "Back"), h("code", e.id), h("span", e.type), marks(e)),
    h("h2.text", subject),
    body && h("p.text", body),
    pairs(".about", [
      ["Branch", link(`.branch.${hue(e.branch)}`, { branch: e.branch, id: e.id }, e.branch)],
      ["Saved", `${day(e.timestamp)}, ${hour(e.timestamp)}`],
      ["Author", e.author],
      ["Tags", e.tags?.join(", ")],
      ["Supersedes", others(e.supersedes)],
      ["Superseded by", others(e.superseded_by)],
      ["Git", (head || branch) && h("span", head && h("code", head.slice(0, 12)), branch && ` on ${branch}`, worktree && `, in ${worktree}`)],
    ]),
    section("Notes", e.notes && h("p.text", e.notes)),
    section("Details", list("ul", e.details)),
    section("Reasoning", pairs(".trace", [["Observation", trace.observation], ["Thought", trace.thought], ["Action", trace.action], ["Result", trace.result]])),
    section("Next", list("ol", e.next)),
    section("Code", files.length && h("ul.files", files.map(file))));
}
