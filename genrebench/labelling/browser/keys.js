// Each control names its key in `data-key`.
function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  if (!event.repeat) control.click(); // a key held down must not judge pages unseen
}
addEventListener("keydown", press);

const frame = document.querySelector("iframe");
if (frame) {
  let view = "page";
  frame.addEventListener("load", () => {
    // Not `contentWindow.addEventListener`, which an element of that name in the page would hide.
    EventTarget.prototype.addEventListener.call(frame.contentWindow, "keydown", press);
    frame.focus(); // so that the arrows and the space bar scroll the page
    const heading = Document.prototype.querySelector.call(frame.contentDocument, "h1");
    if (heading?.getBoundingClientRect().top > frame.clientHeight / 2) heading.scrollIntoView(); // past the menus
  });
  const show = () => frame.contentWindow.location.replace(`${view}-${frame.dataset.position}`);
  document.querySelector("#view").addEventListener("click", (event) => {
    view = view === "page" ? "text" : "page";
    event.currentTarget.setAttribute("aria-pressed", view === "text");
    show();
  });
  show();
}
