// The server draws every screen. This script swaps them in, and gives each control the key in its `data-key`.
import { Frames } from "./frame.js";

const PAUSE_BETWEEN_ANSWERS = 350; // milliseconds: a quicker second press is a slip, on a page not yet seen
const NO_SERVER =
  "genrebench has stopped, so that was not saved. Every answer that was shown as saved is kept. " +
  "Run the same command again, and open the address that it prints.";

const $ = (selector) => document.querySelector(selector);
const frames = new Frames($("#frames"), {
  keydown: press,
  focusin: (event) => document.body.classList.toggle("typing", takesText(event.target)),
  focusout: () => document.body.classList.remove("typing"),
});
let lastAnswer = -Infinity;
let isWaiting = false;

async function go(address, options) {
  if (isWaiting) return;
  isWaiting = true;
  document.body.classList.add("waiting");
  try {
    const response = await fetch(address, options);
    const screen = new DOMParser().parseFromString(await response.text(), "text/html");
    if (response.ok) {
      $("#screen").replaceWith(screen.querySelector("#screen"));
      document.title = screen.title;
      history.replaceState(null, "", response.url);
      enter();
    }
    warn(response.ok ? "" : screen.querySelector("#message").textContent);
  } catch {
    warn(NO_SERVER);
  } finally {
    isWaiting = false;
    document.body.classList.remove("waiting");
  }
}

function warn(message) {
  $("#warning").textContent = message;
}

// Answers count once the page is on view and the pause is over.
async function enter() {
  const screen = $("#screen");
  const source = $(".source");
  document.body.classList.remove("typing");
  if (source) {
    const view = sessionStorage.view ?? "page";
    $("#view").setAttribute("aria-pressed", view === "text");
    await frames.show(`${view}-${source.dataset.position}`);
    if (screen !== $("#screen")) return;
    if (!takesText(document.activeElement)) frames.focus(); // so that the arrows and Space scroll the page
    screen.dataset.shown = "";
    if (source.dataset.next) setTimeout(() => screen.isConnected && frames.preload(`${view}-${source.dataset.next}`), 50);
  } else {
    document.activeElement.blur(); // a hidden frame must not keep the keys
    window.focus();
  }
  setTimeout(() => (screen.dataset.ready = ""), lastAnswer + PAUSE_BETWEEN_ANSWERS - performance.now());
}

function takesText(element) {
  return element.matches?.("input, textarea, select") ?? false;
}

// The letter or digit, also on a keyboard that types others there.
function keyOf(event) {
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1];
  const isPlain = /^[a-z0-9/]$/i.test(event.key);
  return (place && !isPlain ? place : event.key).toLowerCase();
}

function press(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const isInFrame = event.view !== window;
  if (event.key === "Tab" && isInFrame) {
    event.preventDefault();
    return $(event.shiftKey ? "#view" : "aside button").focus();
  }
  if (takesText(event.target)) return event.key === "Escape" && event.target.blur();
  const key = keyOf(event);
  if (key === "enter" && !isInFrame && event.target.matches("a, button:not(.genre, #several, #view)")) return;
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (!control?.offsetParent) return;
  event.preventDefault();
  if (event.repeat) return; // a key held down must not judge pages unseen
  if (takesText(control)) control.select();
  else control.click();
}

function isChoosingSeveral() {
  return $("#several")?.getAttribute("aria-pressed") === "true";
}

function toggle(button) {
  button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
}

function click(event) {
  const control = event.target.closest("a, button");
  if (!control) return;
  if (control.matches("a")) {
    event.preventDefault();
    go(control.href);
  } else if (event.detail > 1 && control.type === "submit") {
    event.preventDefault(); // the second half of a double click
  } else if (control.id === "view") {
    sessionStorage.view = sessionStorage.view === "text" ? "page" : "text";
    enter();
  } else if (control.id === "several") {
    toggle(control);
  } else if (control.matches(".genre") && $("#several") && (isChoosingSeveral() || event.shiftKey)) {
    event.preventDefault();
    $("#several").setAttribute("aria-pressed", true);
    toggle(control);
  }
}

function submit(event) {
  event.preventDefault();
  const { target: form, submitter } = event;
  const fields = new URLSearchParams(new FormData(form, submitter));
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  if (form.method === "get") return go(`${address}?${fields}`);
  if (submitter?.id === "save") {
    for (const genre of form.querySelectorAll(".genre[aria-pressed=true]")) fields.append("genre", genre.value);
    if (!fields.has("genre")) return warn("Choose the genres first, or say that none fits.");
  }
  if (form.matches(".answers")) {
    if (isWaiting || !("ready" in $("#screen").dataset)) return;
    lastAnswer = performance.now();
  }
  go(address, { method: "POST", body: fields });
}

addEventListener("keydown", press);
addEventListener("click", click);
addEventListener("submit", submit);
enter();
