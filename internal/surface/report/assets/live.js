// Keeps a page current by asking for it again and changing what differs. It holds no connection open, so any number
// of jobs and tabs fit in the six that a browser allows for one host.
"use strict";

const main = document.getElementById("main");
const badge = document.getElementById("live");
const patience = 15000, heldInterval = 1000;
let timer, asking, paused = false;

// The language is in a cookie by now. Left in the address, each update would undo a choice made in another tab.
const address = new URL(location.href);
if (address.searchParams.has("lang") && navigator.cookieEnabled) {
  address.searchParams.delete("lang");
  history.replaceState(null, "", address);
}

function show(state) {
  badge.hidden = main.dataset.poll === "0";
  if (badge.className === state) return;
  badge.className = state;
  badge.textContent = badge.dataset[state];
}

function schedule(delay) {
  clearTimeout(timer);
  if (!paused && !document.hidden && main.dataset.poll !== "0") timer = setTimeout(update, delay);
}

// ask returns a page of the board. The address is made whole because fetch refuses one that has a password in it.
async function ask(path, options) {
  const response = await fetch(location.origin + path, { ...options, signal: AbortSignal.timeout(patience) });
  return { ok: response.ok, page: new DOMParser().parseFromString(await response.text(), "text/html") };
}

async function update() {
  if (asking) return;
  asking = true;
  const began = performance.now();
  let state = "stale";
  try {
    const { ok, page } = await ask(location.pathname + location.search);
    if (ok && page.documentElement.lang !== document.documentElement.lang) return location.reload();
    if (ok && !paused) state = take(page);
  } catch {
    // The badge says so, and the next round tries again.
  } finally {
    asking = false;
  }
  show(paused ? "paused" : state);
  // A slow server is asked less often.
  const interval = state === "held" ? heldInterval : Number(main.dataset.poll);
  schedule(Math.max(interval, Math.min(3 * (performance.now() - began), patience)));
}

// take shows as much of a fresh page as may change just now, and returns the badge's state.
function take(page) {
  const fresh = page.getElementById("main");
  if (aiming()) {
    patchInPlace(page);
    return "held";
  }
  document.title = page.title;
  noteMoves(() => patch(main, fresh));
  return "live";
}

// patchInPlace changes only what moves nothing else.
function patchInPlace(page) {
  for (const fresh of page.querySelectorAll("[data-steady]")) {
    const node = document.getElementById(fresh.id);
    if (node) patch(node, fresh);
  }
}

// patch makes node equal to fresh, and keeps focus, selection, typing and open details. An element with an id is only
// ever patched from its namesake, so a button never turns into another job's.
function patch(node, fresh) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
    return;
  }
  if (node.hasAttribute("data-keep") || node.isEqualNode(fresh)) return;
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || node.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) node.setAttribute(name, fresh.getAttribute(name));
    else node.removeAttribute(name);
  }
  const spare = [...node.childNodes];
  const children = [...fresh.childNodes].map((wanted) => {
    const at = spare.findIndex((child) => child.nodeName === wanted.nodeName && child.id === wanted.id);
    if (at < 0) return wanted;
    const [child] = spare.splice(at, 1);
    patch(child, wanted);
    return child;
  });
  for (const child of spare) child.remove();
  const focused = document.activeElement;
  children.forEach((child, at) => {
    if (node.childNodes[at] !== child) node.insertBefore(child, node.childNodes[at] ?? null);
  });
  if (document.activeElement !== focused) focused.focus({ preventScroll: true });
}

badge.addEventListener("click", () => {
  paused = !paused;
  show(paused ? "paused" : "live");
  schedule(0);
});
document.addEventListener("visibilitychange", () => schedule(0));
show(main.hasAttribute("data-outage") ? "stale" : "live");
schedule(Number(main.dataset.poll));
