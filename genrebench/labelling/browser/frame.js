// Show pages in sandboxed frames, and make readable those that relied on scripts and style sheets.

const MENUS = "nav, header, footer, dialog, select, style, [role=dialog], [role=navigation], [role=menu]";
const SHORTEST_CONTENT = 200; // characters

// One frame is on view. The other loads the next page while the person reads.
export class Frames {
  constructor(holder, listeners) {
    this.listeners = listeners;
    [this.front, this.back] = [0, 1].map(() => {
      const frame = document.createElement("iframe");
      Object.assign(frame, { sandbox: "allow-same-origin", tabIndex: -1, title: "The page" });
      return { element: holder.appendChild(frame) };
    });
  }

  async show(route) {
    if (this.front.route !== route) {
      this.preload(route);
      [this.front, this.back] = [this.back, this.front];
      this.back.element.removeAttribute("id");
      this.front.element.id = "page";
    }
    await this.front.loaded;
  }

  preload(route) {
    if (this.back.route === route) return;
    const { element } = this.back;
    const address = new URL(route, location).href;
    this.back.route = route;
    this.back.loaded = new Promise((done) => {
      element.onload = () => {
        if (!element.contentDocument) return done(); // the server has stopped, as the next answer will show
        if (element.contentDocument.URL.split("#")[0] !== address) return;
        for (const [type, listener] of Object.entries(this.listeners)) {
          // Not `contentWindow.addEventListener`, which an element of that name in the page would hide.
          EventTarget.prototype.addEventListener.call(element.contentWindow, type, listener);
        }
        prepare(element);
        done();
      };
    });
    element.contentWindow.location.replace(address);
  }

  focus() {
    this.front.element.contentWindow.focus();
  }
}

function prepare(frame) {
  const page = frame.contentDocument;
  reveal(page.body);
  const top = page.querySelector("h1")?.getBoundingClientRect().top;
  if (top > frame.clientHeight / 2) frame.contentWindow.scrollTo({ top, behavior: "instant" }); // past the menus
}

// Content often waits in hidden or transparent blocks for a script. Menus and pop-ups stay hidden,
// and banners that float over the page go, as no script could close them.
function reveal(body) {
  const whole = proseIn(body);
  const changes = [];
  const banners = [];
  const visit = (element) => {
    const style = getComputedStyle(element);
    if (style.position === "fixed" && proseIn(element) <= whole / 2) return banners.push(element);
    const isGone = style.display === "none" || style.visibility === "hidden";
    if (isGone || style.opacity < 0.2) {
      const prose = proseIn(element);
      const floats = style.position === "absolute";
      const isAside = floats || element.matches(MENUS) || (isGone && prose < SHORTEST_CONTENT);
      if (element.matches("style") || (isAside && prose <= whole / 2)) return;
      changes.push([element, style.display === "none"]);
    }
    [...element.children].forEach(visit);
  };
  [...body.children].forEach(visit);
  for (const banner of banners) banner.style.setProperty("display", "none", "important");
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
