// Keeps a page current by asking for it again and changing what differs. It holds no connection open, so any number
// of jobs and tabs fit in the six that a browser allows for one host.
"use strict";

const main = document.getElementById("main");
const badge = document.getElementById("live");
const patience = 15000;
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

async function update() {
  if (asking) return;
  asking = true;
  const began = performance.now();
  let state = "stale";
  try {
    // The address is rebuilt because fetch refuses one that has a password in it.
    const response = await fetch(location.origin + location.pathname + location.search, { signal: AbortSignal.timeout(patience) });
    const fresh = response.ok && new DOMParser().parseFromString(await response.text(), "text/html");
    if (fresh && fresh.documentElement.lang !== document.documentElement.lang) return location.reload();
    if (fresh && !paused) patch(main, fresh.getElementById("main"));
    if (fresh) state = "live";
  } catch {
    // The badge says so, and the next round tries again.
  } finally {
    asking = false;
  }
  show(paused ? "paused" : state);
  // A slow server is asked less often.
  schedule(Math.max(Number(main.dataset.poll), Math.min(3 * (performance.now() - began), patience)));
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
show("live");
schedule(Number(main.dataset.poll));
