// The benchmark's other side: node playwright.mjs CHROMIUM RULES TABS PAGES URL…
// It loads PAGES pages to network idle, TABS at a time and each in a context of its own, and prints the seconds taken.
import { createRequire } from "node:module";

const { chromium } = createRequire(process.env.REFLEET_PLAYWRIGHT + "/")("playwright-core");
const [executablePath, rules, tabs, pages, ...urls] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=" + rules] });

async function load(url) {
  const context = await browser.newContext({ ignoreHTTPSErrors: true });
  const page = await context.newPage();
  await page.goto(url, { waitUntil: "networkidle", timeout: 0 });
  if (!(await page.content()).includes("215 mm")) throw new Error(url + " was not drawn");
  await context.close();
}

await load(urls[0]);
const began = performance.now();
let next = 0;
await Promise.all(Array.from({ length: Number(tabs) }, async () => {
  while (next < Number(pages)) await load(urls[next++ % urls.length]);
}));
console.log((performance.now() - began) / 1000);
await browser.close();
