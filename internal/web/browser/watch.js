// Runs before a page's own scripts. It notes what the page waits for besides requests, and defines __refleetGlance, which
// answers with a glance as settle.go has it. A page that meddles with this changes only how long it is waited for.
(() => {
  const patience = 3000;
  const { setTimeout, clearTimeout, setInterval, requestAnimationFrame, requestIdleCallback, Promise } = window;

  // Nobody is here to close a dialog.
  window.alert = window.print = () => {};
  window.confirm = () => false;
  window.prompt = () => null;

  // What would be drawn on scrolling is drawn at once, for some twenty screens down.
  window.IntersectionObserver = class extends IntersectionObserver {
    constructor(callback, options) {
      super(callback, { ...options, rootMargin: "16000px" });
    }
  };

  const due = new Set();
  window.setTimeout = (handler, delay, ...rest) => {
    const id = setTimeout(typeof handler !== "function" ? handler : function (...given) {
      due.delete(id);
      handler.apply(this, given);
    }, delay, ...rest);
    if (!(delay > patience)) due.add(id);
    return id;
  };
  window.setInterval = (handler, delay, ...rest) => {
    const id = setInterval(handler, delay, ...rest);
    if (!(delay > patience)) due.add(id);
    return id;
  };
  window.clearTimeout = window.clearInterval = (id) => {
    due.delete(id);
    clearTimeout(id);
  };
  // A worker does not say when it is done.
  window.Worker = class extends Worker {
    constructor(...given) {
      super(...given);
      due.add(Worker);
    }
  };

  let parsed = false;
  addEventListener("DOMContentLoaded", () => (parsed = true), true);

  function hash(root, sums) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      if (node.nodeType !== Node.TEXT_NODE) {
        if (node.shadowRoot instanceof ShadowRoot) hash(node.shadowRoot, sums);
      } else if (node.parentNode.localName !== "script" && node.parentNode.localName !== "style") {
        for (let text = node.data, i = 0; i < text.length; i++) {
          const code = text.charCodeAt(i);
          sums.text = (sums.text * 31 + code) >>> 0;
          if (code < 48 || code > 57) sums.words = (sums.words * 31 + code) >>> 0;
        }
      }
    }
    return sums;
  }

  // A frame is let pass, and then whatever else is queued.
  Object.defineProperty(window, "__refleetGlance", {
    value: () => new Promise((resolve) => {
      const answer = (busy) => resolve(hash(document, {
        loading: !parsed && document.readyState !== "complete", busy: busy || due.size > 0, text: 0, words: 0,
      }));
      const overdue = setTimeout(() => answer(true), 500);
      requestAnimationFrame(() => requestIdleCallback(() => {
        clearTimeout(overdue);
        answer(false);
      }));
    }),
  });
})();
