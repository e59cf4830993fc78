// Every page works without this script. It fetches the page that a link or a form would have
// loaded, and swaps in the parts marked data-live, so all markup comes from the server's templates.

const POLL_MS = 700;
const PAUSE_MS = 250;
const LOST = "stair is not answering. This page will work again once it is running.";

const byId = (id) => document.getElementById(id);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const filled = (form) => new URLSearchParams([...new FormData(form)].filter(([, value]) => value));

async function load(url, options) {
  const response = await fetch(url, options);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (byId("alert").textContent === LOST) complain("");
  if (response.ok || response.type === "opaqueredirect") return { page, url: response.url };
  throw new Error(page.getElementById("problem")?.textContent ?? response.statusText);
}

function swap({ page }, parts = "[data-live]") {
  const focused = document.activeElement;
  for (const fresh of page.querySelectorAll(parts)) {
    const old = byId(fresh.id);
    if (!old) continue;
    for (const details of old.querySelectorAll("details[id][open]")) {
      page.getElementById(details.id)?.setAttribute("open", "");
    }
    // The part itself stays, so that a screen reader goes on watching it.
    if (old.innerHTML !== fresh.innerHTML) old.replaceChildren(...fresh.childNodes);
  }
  if (!focused.isConnected) refocus(focused);
  document.title = page.title;
}

function refocus({ id, href }) {
  const twin = id ? byId(id) : [...document.links].find((link) => link.href === href);
  (twin ?? byId("main")).focus({ preventScroll: true });
}

function complain(message) {
  Object.assign(byId("alert"), { textContent: message, hidden: !message });
}

const fail = (error) => complain(error instanceof TypeError ? LOST : error.message);

// Show the page at `address()`. One request is out at a time, so answers cannot cross.
function follower(address, show) {
  let busy = false;
  let stale = false;
  return async () => {
    stale = true;
    if (busy) return;
    busy = true;
    while (stale) {
      stale = false;
      await load(address()).then(show).catch(fail);
    }
    busy = false;
  };
}

// Back and Forward. The server forbids keeping a page, so each is loaded as it is now.

const here = () => location.pathname + location.search;
let shown = here();

function record(url, isNew) {
  history[isNew ? "pushState" : "replaceState"](null, "", url);
  shown = here();
}

addEventListener("popstate", () => here() !== shown && location.reload());
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const crawl = byId("crawl");
crawl?.addEventListener("input", () => history.replaceState([...new FormData(crawl)], ""));
for (const [name, value] of (crawl && history.state) || []) {
  const field = crawl.elements[name];
  if (field.value !== value) field.closest("details")?.setAttribute("open", "");
  field.value = value;
}

// Search as you type.

const search = byId("search");
// The slider alone must not turn a finished word into the beginning of others.
let typing = new URLSearchParams(location.search).has("typing");

const searchAsTyped = follower(
  () => `/search?${filled(search)}${typing ? "&typing=true" : ""}`,
  ({ page, url }) => {
    const arriving = !byId("results");
    if (arriving) byId("main").replaceWith(page.getElementById("main"));
    swap({ page });
    complain("");
    record(url, arriving);
    findGroups();
  },
);

// Groups take longer than hits, so they are asked for once the typing pauses.
async function findGroups() {
  const link = byId("find-groups");
  await pause(PAUSE_MS);
  if (!link?.isConnected) return;
  await load(link.href).then((answer) => link.isConnected && swap(answer, "#groups"), fail);
}

findGroups();

document.addEventListener("input", ({ target }) => {
  if (target.name === "k") byId("k-value").value = target.value;
  if (target.name === "q") {
    typing = true;
    for (const name of ["group", "only"]) search.elements[name]?.remove();
  }
  if (target.form === search) searchAsTyped();
});

// A topic's page shows the book that its form would print. A pin or a drop moves no row.

let relist = false;
const previewBook = follower(
  () => {
    byId("summary").ariaBusy = true;
    return location.href;
  },
  (answer) => {
    if (!byId("summary")) return;
    swap(answer, `[data-live]${relist ? ", #members" : ""}`);
    for (const share of relist ? [] : document.querySelectorAll(".share")) {
      share.textContent = answer.page.getElementById(share.id)?.textContent ?? "";
    }
    byId("summary").ariaBusy = false;
  },
);

byId("book")?.addEventListener("change", ({ currentTarget: form }) => {
  if (!form.checkValidity()) return;
  const fields = filled(form);
  fields.set("name", fields.get("topic"));
  fields.delete("topic");
  record(`/topic?${fields}`);
  relist = true;
  previewBook();
});

function showChoice(pressed) {
  const choice = pressed.value;
  for (const button of pressed.form.querySelectorAll("button")) {
    button.ariaPressed = button.className === choice;
    button.value = button.className === choice ? "" : button.className;
  }
  // A dropped hit is no longer among those that "Print this search" prints.
  pressed.closest("li")?.querySelector("[name=urls]")?.toggleAttribute("disabled", choice === "drop");
  relist = false;
  if (byId("summary")) previewBook();
}

// Forms that write. A refusal is shown on the same page, so that nothing typed is lost.

let leaving = false; // so that a double click starts one job

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  event.preventDefault();
  complain("");
  const body = new URLSearchParams(new FormData(form, submitter));
  const send = (redirect) => load(form.action, { method: "POST", body, redirect });
  if (form.matches(".choices")) {
    send("manual").then(() => showChoice(submitter), fail);
  } else if (form.matches("[data-in-place]")) {
    send().then(swap, fail);
  } else if (!leaving) {
    leaving = true;
    send().then(({ url }) => location.assign(url), (error) => ((leaving = false), fail(error)));
  }
});

// Progress, for as long as the page shows a job that has not ended.

async function poll() {
  const watching = () => document.querySelector("[data-unfinished]");
  while (watching()) {
    await pause(POLL_MS);
    if (document.hidden || !watching()) continue;
    await load(location.href).then((answer) => watching() && swap(answer), fail);
  }
}

poll();

// "/" goes to the search box, and the arrow keys go from there through the listed pages.

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  const stops = [search.elements.q, ...document.querySelectorAll(".pages h3 a")];
  const at = stops.indexOf(event.target.closest(".pages > li")?.querySelector("h3 a") ?? event.target);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const writing = event.target.matches("input, textarea, select");
  const next = event.key === "/" && !writing ? stops[0] : at >= 0 && stops[at + step];
  if (!next) return;
  event.preventDefault();
  next.focus();
});
