// Draws the lanes that the server laid out, one row at a time.
import { hue, set } from "./base.js";

const height = 54;
const middle = 18;
const x = (lane) => 8 + 14 * lane;

const shape = (tag, attributes) => set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);

function line(ref, from, top, to, bottom) {
  const bend = (top + bottom) / 2;
  return shape("path", { class: hue(ref), d: `M${x(from)} ${top}C${x(from)} ${bend} ${x(to)} ${bend} ${x(to)} ${bottom}` });
}

/** Returns the width that some lanes need. */
export const width = (lanes) => x(lanes) - 4;

/** Draws a row, given the lanes that come down into it. Nothing leaves the last row of all. */
export function drawRow({ forks = [], lanes, branch, merged, below }, above, isLast) {
  const svg = shape("svg", { height, "aria-hidden": true });
  const at = lanes.indexOf(branch);
  // A lane that has no room to go on ends in dots.
  const flow = (ref, from, top, to, bottom) => {
    const path = line(ref, from, top, to < 0 ? from : to, to < 0 ? top + 9 : bottom);
    path.classList.toggle("cut", to < 0);
    svg.prepend(path);
  };
  above.forEach((ref, from) => {
    const heir = forks.reduce((lane, fork) => (fork.branch === lane ? fork.parent : lane), ref);
    flow(ref, from, 0, lanes.indexOf(heir), middle);
  });
  if (!isLast) {
    lanes.forEach((ref, from) => flow(ref, from, middle, below.indexOf(ref), height));
    if (merged) flow(merged, at, middle, below.indexOf(merged), height);
  }
  svg.append(shape("circle", { class: hue(branch) + (merged ? " merge" : ""), cx: x(at), cy: middle, r: 4 }));
  return svg;
}
