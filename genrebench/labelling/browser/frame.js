// Make a page readable that relied on its scripts and style sheets. This runs outside the page's sandbox.

const MENUS = "nav, header, footer, dialog, select, style, [role=dialog], [role=navigation], [role=menu]";
const SHORTEST_CONTENT = 200; // characters

export function prepare(frame) {
  const page = frame.contentDocument;
  if (!page?.body) return;
  reveal(page.body);
  const heading = page.querySelector("h1");
  if (heading?.getBoundingClientRect().top > frame.clientHeight / 2) heading.scrollIntoView(); // past the menus
}

// Content often waits in hidden or transparent blocks for a script. Menus and pop-ups stay hidden.
function reveal(body) {
  const whole = proseIn(body);
  const changes = [];
  const visit = (element) => {
    const style = getComputedStyle(element);
    const isGone = style.display === "none" || style.visibility === "hidden";
    if (isGone || style.opacity < 0.2) {
      const prose = proseIn(element);
      const floats = style.position === "fixed" || style.position === "absolute";
      const isAside = floats || element.matches(MENUS) || (isGone && prose < SHORTEST_CONTENT);
      if (element.matches("style") || (isAside && prose <= whole / 2)) return;
      changes.push([element, style.display === "none"]);
    }
    [...element.children].forEach(visit);
  };
  [...body.children].forEach(visit);
  for (const [element, needsDisplay] of changes) {
    const shown = { opacity: "1", visibility: "visible", transform: "none", transition: "none" };
    if (needsDisplay) shown.display = "block";
    for (const [name, value] of Object.entries(shown)) element.style.setProperty(name, value, "important");
  }
}

function proseIn(element) {
  const length = (each) => each.textContent.replace(/\s+/g, " ").length;
  return [...element.querySelectorAll("a, style")].reduce((rest, each) => rest - length(each), length(element));
}
