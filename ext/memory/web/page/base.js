// What every view stands on. Stored text only ever becomes a text node.

/** Returns an element. A string among its children is text; what is empty is left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** Returns an element after giving it attributes. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Calls an operation, and throws its error. */
export async function ask(name, args = {}) {
  let reply;
  try {
    reply = await (await fetch(`api/${name}?${new URLSearchParams({ args: JSON.stringify(args) })}`)).json();
  } catch {
    reply = { status: "error", message: "the server does not answer", suggestion: "run 'git gcc web' again, and open its new address" };
  }
  if (reply.status === "error") throw reply;
  return reply;
}

const sentence = (text = "") => text.charAt(0).toUpperCase() + text.slice(1);

export const empty = (title, hint) => h("div.empty", h("strong", sentence(title)), hint && h("p", sentence(hint)));

export const failure = (error) => set(empty(error.message, error.suggestion), { role: "alert" });

/** Returns a function that fills a pane with what a promise gives, unless a later one overtakes it. */
export function filler(pane) {
  let latest;
  return async (promise) => {
    latest = promise;
    pane.ariaBusy = true;
    const content = await promise.catch(failure);
    if (latest !== promise) return;
    pane.replaceChildren(content);
    pane.scrollTop = 0;
    pane.ariaBusy = false;
  };
}

/** The place is kept in the fragment: one of branch, q, file and roadmap, and the id of an entry. */
export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const address = (to) => "#" + new URLSearchParams(Object.entries(to).filter(([, value]) => value !== undefined));

export const link = (selector, to, ...children) => set(h("a" + selector, ...children), { href: address(to) });

export const count = (n, one, many) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

const dated = (options) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (timestamp) => format.format(new Date(timestamp));
};
export const day = dated({ dateStyle: "medium" });
export const hour = dated({ hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

/** Returns the class that gives a branch its colour, the same everywhere. */
export function hue(ref) {
  const [name] = ref.split("~");
  return "hue" + (name === "main" ? 0 : 1 + ([...name].reduce((sum, c) => (sum * 31 + c.codePointAt(0)) % 9973, 0) % 6));
}

export const outside = (source) => source && h("span.mark.outside", "outside text, quoted from ", h("bdi", source));

/** Returns what a reader must know before trusting an entry. */
export function marks(entry) {
  const mark = (holds, kind, words = kind) => holds && h(`span.mark.${kind}`, words);
  return [
    outside(entry.source),
    mark(entry.private, "private"),
    mark(entry.pinned, "pinned"),
    mark(entry.superseded, "superseded"),
    mark(entry.forgotten, "forgotten"),
    mark(entry.abandoned, "abandoned"),
    mark(entry.tests_failed || entry.tests_passed === false, "failed", "tests failed"),
    mark(entry.stale, "stale"),
  ];
}
