// Returns the document's markup as it is shown, unless that is over `most` characters.
//
// Open shadow roots stand in their hosts, with what is slotted into them. What style sheets do to the reading of the text
// is written into each element's own style, so the reader treats it as it would on a plain page. Code is left out, and so
// is what a browser with scripts does not show.
(most) => {
  const unshown = new Set(["style", "noscript", "template", "iframe", "noembed", "noframes"]);
  const empty = new Set(["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"]);
  const inline = new Set(["a", "b", "em", "font", "i", "label", "small", "span", "strong", "time", "u"]);
  const entities = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  const escape = (text) => text.replace(/[&<>"]/g, (mark) => entities[mark]);

  // A form's fields shadow its own properties, so those are taken from the prototypes.
  const getter = (type, name) => {
    const get = Object.getOwnPropertyDescriptor(type.prototype, name).get;
    return (node) => get.call(node);
  };
  const childNodes = getter(Node, "childNodes"), attributes = getter(Element, "attributes");
  const localName = getter(Element, "localName"), shadowRoot = getter(Element, "shadowRoot");

  function looks(name, style, outer) {
    if (style.display === "none") return ";display:none";
    let css = "";
    if (style.visibility === "hidden" && outer?.visibility !== "hidden") css += ";visibility:hidden";
    if (style.textDecorationLine.includes("line-through")) css += ";text-decoration:line-through";
    if (style.verticalAlign === "super") css += ";vertical-align:super";
    if (style.position === "absolute") {
      if (/^rect\([01]px,? [01]px,? [01]px/.test(style.clip) || style.clipPath === "inset(50%)") css += ";clip:rect(0,0,0,0)";
    } else if ((inline.has(name) || name.includes("-")) && /^(block|flex|grid|list-item|table|table-row)$/.test(style.display)) {
      // Side by side, every element counts as a block, and yet begins no line.
      const sideBySide = style.float !== "none" || (outer?.display.endsWith("flex") && outer.flexDirection.startsWith("row"));
      if (!sideBySide) css += ";display:block";
    }
    return css;
  }

  let html = "<!doctype html>";
  // The style around an element is null where nothing is shown anyway.
  function write(node, outer) {
    if (html.length > most) return;
    if (node instanceof Text) html += escape(node.data);
    if (!(node instanceof Element)) return;
    const name = localName(node);
    if (unshown.has(name)) return;
    if (node instanceof HTMLSlotElement) {
      const assigned = node.assignedNodes();
      for (const child of assigned.length > 0 ? assigned : childNodes(node)) write(child, outer);
      return;
    }

    let style = outer === null || name === "head" || name === "script" ? null : getComputedStyle(node);
    let css = style ? looks(name, style, outer) : "";
    html += "<" + name;
    for (const { name, value } of attributes(node)) {
      if (name === "style") css = value + css;
      else if (!value.startsWith("data:") && /^[\w:-]+$/.test(name)) html += ` ${name}="${escape(value)}"`;
    }
    html += css ? ` style="${escape(css)}">` : ">";
    if (empty.has(name)) return;
    if (name === "script") {
      if (/json/i.test(node.type)) html += node.textContent.replaceAll("<", "\\u003c");
    } else {
      if (style?.display === "none" || name === "svg") style = null;
      for (const child of childNodes(shadowRoot(node) ?? node)) write(child, style);
    }
    html += `</${name}>`;
  }

  for (const node of childNodes(document)) write(node, undefined);
  const url = location.href;
  if (html.length > most) return { url, tooLarge: true };
  return { url, html: html.toWellFormed() };
}
