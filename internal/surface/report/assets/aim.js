// Makes sure that a button reaches only the job that it was aimed at, and says what came of it.
"use strict";

const buttons = ".actions button";
// Nobody can aim at a button in less than this, in milliseconds.
const reaction = 600;
// A pointer that crossed a list this recently may be on its way to a button.
const approach = 2000;
const toast = document.getElementById("toast");
const arrivedAt = new WeakMap();
let crossedAt = -Infinity, hovers = false;

// aiming reports whether rows must stay where they are.
function aiming() {
  return performance.now() - crossedAt < approach || (hovers && main.querySelector(".job .actions:hover") !== null);
}

// noteMoves runs change, and notes each button that it brought or moved.
function noteMoves(change) {
  const places = () => new Map([...main.querySelectorAll(buttons)].map((button) => [button, button.getBoundingClientRect()]));
  const before = places();
  change();
  for (const [button, now] of places()) {
    const was = before.get(button);
    if (!was || Math.hypot(now.x - was.x, now.y - was.y) > 2) arrivedAt.set(button, performance.now());
  }
}

function say(tone, ...message) {
  toast.firstElementChild.replaceChildren(...message);
  toast.className = tone;
}

for (const type of ["pointermove", "pointerdown"]) {
  document.addEventListener(type, (event) => {
    hovers = event.pointerType !== "touch";
    if (event.target.closest?.(".jobs")) crossedAt = performance.now();
  });
}

// detail counts the clicks of a double click, and is 0 for a key, which follows the focus and cannot miss.
document.addEventListener("click", (event) => {
  const button = event.target.closest(buttons);
  if (!button || event.detail === 0) return;
  const sudden = performance.now() - arrivedAt.get(button) < reaction;
  if (event.detail > 1 || sudden) event.preventDefault();
  if (event.detail === 1 && sudden) say("refused", toast.dataset.moved);
});

// A form that is marked data-stay is sent without leaving the page. Its row is spent until an update has replaced it.
document.addEventListener("submit", async (event) => {
  const form = event.target, row = form.closest(".job, .status");
  if (!form.hasAttribute("data-stay")) return;
  event.preventDefault();
  if (row.classList.contains("spent")) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  row.classList.add("spent");
  row.querySelector(".text")?.focus({ preventScroll: true });
  try {
    const { ok, page } = await ask(form.getAttribute("action"), { method: "POST", body });
    patchInPlace(page);
    say(ok ? "done" : "refused", ...page.getElementById("outcome").childNodes);
  } catch {
    say("refused", toast.dataset.unanswered);
  }
  schedule(0);
});

toast.lastElementChild.addEventListener("click", () => say(""));
