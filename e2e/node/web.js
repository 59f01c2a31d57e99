// Uses the page of git gcc web as a person would: web.js BROWSER ADDRESS MARKUP.
// TestPageInBrowser makes the memory, with MARKUP in every text.
import assert from "node:assert/strict";
import { chromium } from "playwright-core";

const [executablePath, address, markup] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
const faults = [];
page.on("pageerror", (error) => faults.push(error));
page.on("console", (message) => faults.push(message.text()));
page.on("dialog", (dialog) => faults.push(`a script ran: ${dialog.message()}`));
page.on("request", (r) => (!r.url().startsWith(address) || r.headers().referer) && faults.push(`${r.url()} from ${r.headers().referer}`));

const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const row = (hasText) => page.locator(".row", { hasText });
const press = (key) => page.keyboard.press(key);
const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

async function marked(text, ...words) {
  await see(".row", text);
  assert.deepEqual(await row(text).locator(".mark").allTextContents(), words);
}

async function search(words) {
  await press("/");
  await page.keyboard.type(words);
  await press("Enter");
  await see("h1", "Search");
  await see(".row:focus");
}

const noMarkup = async () => assert.equal(await page.locator("body :is(script, img[onerror], [href^=javascript])").count(), 0);

// The timeline marks its entries, and opens the newest with its code links.
await page.goto(address);
await marked("Retry with a key", "pinned", "stale");
await marked("Retry thrice", "superseded");
await marked("Bank fees", "private");
await marked("Wrong turn", "forgotten");
await see(".files li", "changed.gochanged since");
await see(".files li", "kept.gounchanged");
assert.equal(await row("Merged").locator("svg path").count(), 3, "a merge opens a second lane");

// The keyboard moves through it, into an entry and out again.
await press("j");
await see("#entry h2", "Retry thrice");
await press("ArrowDown");
await see("#entry .mark", "private");
await press("Enter");
await see("#entry:focus");
await press("Escape");
await see(".row:focus", "Bank fees");

// Scrolling reaches the oldest entry, whose label no length of source can hide.
// It is back at the end as soon as rows arrive, as when the End key is held.
await page.locator("main").evaluate((main) => {
  const toEnd = () => (main.scrollTop = main.scrollHeight);
  new MutationObserver(toEnd).observe(main.querySelector(".timeline"), { childList: true });
  toEnd();
});
await page.locator(".older").waitFor({ state: "hidden" });
assert.equal(await page.locator(".row").count(), 137);
await row("Stranger's advice").click();
await see(".row .mark", "outside text");
await see("#entry .mark", "outside text");
await search("stranger");
await see(".row .mark", "outside text");

// Stored text stays text in every view.
await press("b");
await page.keyboard.type("&amp");
await press("Enter");
await see("h1", "<b>&amp;#1");
await see("#entry h2", markup);
assert.equal(await page.locator("#entry").getByText(markup, { exact: true }).count(), 6);
await noMarkup();
await page.locator(".files a").click();
await see("h1", "<i>.go");
await see(".snippet", markup);
await noMarkup();
await press("r");
await see(".heading", "1 of 3 goals done");
await see(".item", markup);
await see("#project", markup);
await noMarkup();

// An address survives a reload, and a bad one is explained.
await page.reload();
await see("h1", "Roadmap");
await page.goto(address + "#branch=missing");
await see("[role=alert]", "no context branch");

// On a narrow screen, an entry takes the list's place.
await page.setViewportSize({ width: 400, height: 700 });
await press("t");
await row("Bank fees").click();
await see("#entry h2", "Bank fees");
await press("Escape");
await see(".row:focus");

const light = await background();
await page.emulateMedia({ colorScheme: "dark" });
assert.notEqual(await background(), light);
await page.locator("#theme").click();
assert.equal(await background(), light);

assert.deepEqual(faults, []);
await assert.rejects(page.evaluate(() => (document.body.innerHTML = "<p>")), /TrustedHTML/);
await browser.close();
