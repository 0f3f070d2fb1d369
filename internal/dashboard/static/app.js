// Every page works without this script. It adds the live view, the theme switch and the keys.
"use strict";

const root = document.documentElement;
if (localStorage.theme) root.dataset.theme = localStorage.theme;

// The cookie has taken the token's place, so a copied link or a screenshot need not hold it.
const address = new URL(location);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

function switchTheme() {
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
}

// reconcile makes a part of the page match a newer copy. Children with an id stay in place if they
// have not changed, which keeps the focus, the selection and what the reader has opened.
function reconcile(part, newer) {
  const old = new Map([...part.children].filter((child) => child.id).map((child) => [child.id, child]));
  const wanted = [...newer.children].map((child) => {
    const kept = old.get(child.id);
    if (!kept) {
      child.toggleAttribute("data-new", child.matches(".row"));
      return child;
    }
    if (kept.matches("[data-nest]")) {
      reconcile(kept, child);
      return kept;
    }
    child.toggleAttribute("open", kept.hasAttribute("open"));
    child.toggleAttribute("data-new", kept.hasAttribute("data-new"));
    return kept.isEqualNode(child) ? kept : child;
  });
  const focused = document.activeElement.closest("[id]")?.id;
  const staying = new Set(wanted);
  for (const child of [...part.children]) if (!staying.has(child)) child.remove();
  wanted.forEach((child, i) => part.children[i] === child || part.insertBefore(child, part.children[i] ?? null));
  if (focused && document.activeElement === document.body) {
    document.getElementById(focused)?.querySelector("summary, a")?.focus({ preventScroll: true });
  }
}

// follow keeps the page current. The stream says only that something changed; the page then fetches
// itself, one request at a time, so a slow browser just sees fewer steps.
function follow(button) {
  let stream, stale, fetching, paused;
  const show = (state) => (button.textContent = button.dataset.state = state);

  async function refresh() {
    stale = true;
    if (fetching) return;
    fetching = true;
    while (stale && stream) {
      stale = false;
      const started = performance.now();
      try {
        const response = await fetch(location.href);
        if (!response.ok) throw new Error(response.statusText);
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        if (!stream) break;
        for (const part of document.querySelectorAll("[data-live]")) reconcile(part, page.getElementById(part.id));
        show("Live");
      } catch {
        stale = true;
        if (stream) show("Offline");
      }
      await new Promise((wake) => setTimeout(wake, Math.max(500, 4 * (performance.now() - started))));
    }
    fetching = false;
  }

  // A hidden tab lets go of its stream: browsers allow only six connections to one server.
  function connect() {
    stream?.close();
    stream = null;
    button.setAttribute("aria-pressed", !paused);
    if (paused || document.hidden) return show("Paused");
    const own = (stream = new EventSource("/changes"));
    own.onopen = () => show("Live");
    own.onmessage = refresh;
    own.onerror = () => {
      show("Offline");
      // The browser gives up for good after an error status, such as a proxy's during a restart.
      if (own.readyState === EventSource.CLOSED) setTimeout(() => stream === own && connect(), 3000);
    };
  }

  button.hidden = false;
  button.addEventListener("click", () => ((paused = !paused), connect()));
  document.addEventListener("visibilitychange", connect);
  connect();
}

function search() {
  const field = document.querySelector("input[type=search]");
  if (field) field.focus();
  else location.assign("/");
}

function step(by) {
  const stops = [...document.querySelectorAll(".row > summary, a.row")];
  const at = stops.indexOf(document.activeElement);
  stops[at < 0 ? 0 : at + by]?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const action = {
    "/": search,
    j: () => step(1),
    k: () => step(-1),
    p: () => document.getElementById("live")?.click(),
    t: switchTheme,
  }[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});

// Empty fields stay out of the URL, so that it reads like the command line.
document.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});

document.addEventListener("DOMContentLoaded", () => {
  const theme = document.getElementById("theme");
  theme.hidden = false;
  theme.addEventListener("click", switchTheme);
  const live = document.getElementById("live");
  if (live) follow(live);
});
