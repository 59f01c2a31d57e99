// The roadmap. Its headings, lists and code are set as such, and all else stays as it was typed.
import { ask, day, h, set } from "./base.js";

const mergeNote = /^- \\?\[(\d{4}-[\d:.T+-]+)\\?\] (.*) <!-- from a merge -->$/;

const inline = (text) => text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((part, i) => {
  if (i % 2 === 0) return part.replace(/\\([!-/:-@[-`{-~])/g, "$1");
  return part[0] === "`" ? h("code", part.slice(1, -1)) : h("strong", part.slice(2, -2));
});

function block(line) {
  let parts;
  if ((parts = mergeNote.exec(line))) return h("p.merged", h("time", day(parts[1])), h("span", inline(parts[2])));
  if ((parts = /^(#{1,6}) (.*)/.exec(line))) return h("h" + Math.min(parts[1].length + 1, 4), inline(parts[2]));
  if ((parts = /^(\s*)[-*+] (?:\[([ xX])\] )?(.*)/.exec(line))) {
    const [, indent, box, text] = parts;
    const state = box === " " ? "open" : "done";
    const bullet = box ? set(h(`i.${state}`), { role: "img", "aria-label": state }) : h("i");
    return h(indent ? "p.item.nested" : "p.item", bullet, h("span", inline(text)));
  }
  if (line.startsWith("|") || line.startsWith("    ")) return h("pre.line", line);
  return line.trim() && h("p", inline(line));
}

const blocks = (markdown) => markdown.split(/^```.*\n?/m).flatMap((part, i) => (i % 2 ? h("pre", part) : part.split("\n").map(block)));

export async function roadmap() {
  const { roadmap: markdown, goals, rivals = [] } = await ask("roadmap");
  const done = goals.filter((goal) => goal.done).length;
  const progress = goals.length && [set(h("progress"), { value: done, max: goals.length, "aria-hidden": true }), h("p", `${done} of ${goals.length} goals done`)];
  return h("div",
    h("div.heading", h("h1", "Roadmap"), progress),
    h("div.document", blocks(markdown)),
    rivals.map((rival) => h("div.document.rival",
      h("p.warning", `Version ${rival.id} was written at the same time, and disagrees. Settle it with 'git gcc roadmap --text'.`),
      blocks(rival.roadmap))));
}
