"use strict";

// A double tap must not answer a question that nobody has read yet.
const SETTLE_MILLISECONDS = 300;
const SLOW_MILLISECONDS = 2000;
const POLL_MILLISECONDS = 1500;
const TYPE_KEYS = "1234567890qwert";
const UNREACHABLE = "The computer that runs sfdetect does not answer. Check it and the network.";
const RETRAINING = {
  idle: "",
  running: "The computer is learning from the answers. You can carry on.",
  done: "The computer has learned from the answers.",
  failed: "Retraining did not finish. Your answers are safe.",
};

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const isShown = (node) => !node.closest("[hidden]");

// Each job keeps its own place, so that one can be used while the other waits.
const jobs = {
  messages: { name: "messages", goals: [200, 650] },
  words: { name: "words", goals: [100, 360] },
};
let job;
let poll;

const speaker = new URLSearchParams(location.search).get("speaker") || nameOfBrowser();

function nameOfBrowser() {
  const fresh = `browser-${crypto.getRandomValues(new Uint32Array(1))[0].toString(16)}`;
  try {
    return (localStorage.speaker ??= fresh);
  } catch {
    return fresh; // Storage is turned off.
  }
}

async function call(path, body) {
  let reply, result;
  try {
    reply = await ask(`review/${path}`, body && JSON.stringify(body));
    result = await reply.json();
  } catch {
    throw new Error(UNREACHABLE);
  }
  if (!reply.ok) throw Object.assign(new Error(result.detail), { status: reply.status });
  return result;
}

function update(own, changes) {
  Object.assign(own, changes);
  if (own === job) render();
}

async function load(own) {
  update(own, { busy: true });
  const slow = setTimeout(() => {
    update(own, { step: "loading" });
    watchRetraining();
  }, own.item ? SLOW_MILLISECONDS : 0);
  try {
    const next = await call(`${own.name}/next`, { speaker });
    update(own, { ...next, step: next.item?.task ?? "finished", typed: "", chosen: new Set() });
  } catch (error) {
    update(own, { step: "failed", item: null, status: error.message, isProblem: true });
  }
  clearTimeout(slow);
  settle(own);
}

function settle(own, changes) {
  update(own, { ...changes, busy: true });
  setTimeout(() => update(own, { busy: false }), SETTLE_MILLISECONDS);
}

// The page confirms, and moves on, only when the server says that the change is on disk.
async function send(what, confirmation, answer = {}) {
  const own = job;
  update(own, { busy: true, status: "Saving…", isProblem: false });
  const slow = setTimeout(() => {
    const meanwhile = own === jobs.words ? " You can answer messages meanwhile." : "";
    update(own, { status: `Still saving, as the computer is busy.${meanwhile}` });
  }, SLOW_MILLISECONDS);
  try {
    await call(`${own.name}/${what}`, { speaker, key: own.item?.key ?? "", ...answer });
    update(own, { status: confirmation });
  } catch (error) {
    const outcome = error.status ? "Not saved." : "Not confirmed.";
    update(own, { status: `${outcome} ${error.message}`, isProblem: true });
    if (error.status !== 409) return update(own, { busy: false });
  } finally {
    clearTimeout(slow);
  }
  await load(own);
}

const save = (answer) => send("answer", "Saved.", answer);
const actions = {
  yes: () => save({ correct: true }),
  no: () => settle(job, { step: job.step === "check" ? "better" : "types", status: "" }),
  back: () => settle(job, { step: job.item.task }),
  bareNo: () => save({ correct: false }),
  saveTypes: () => save({ correct: false, types: [...job.chosen] }),
  saveWord: () => save({ typed: job.typed, correct: job.step === "better" ? false : null }),
  skip: () => send("skip", "Skipped."),
  undo: () => send("undo", "Undone. Here it is again."),
  again() {
    update(job, { status: "", isProblem: false });
    load(job);
  },
};

function isAllowed(action) {
  if (job.busy) return false;
  return action === "undo" ? job.canUndo : action !== "skip" || Boolean(job.item);
}

function act(action) {
  if (isAllowed(action)) actions[action]();
}

// Strings become text nodes, so nothing in a message is ever read as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function showPassage(node, passage) {
  node.dir = passage?.direction ?? "ltr";
  node.textContent = "";
  for (const [text, marked] of passage?.pieces ?? []) {
    node.append(marked ? element("mark", {}, text) : text);
  }
}

function described({ title, description }) {
  return [element("b", {}, title), element("small", {}, description)];
}

function typeButton(type, position) {
  const key = TYPE_KEYS[position] ?? "";
  const hint = element("kbd", { ariaHidden: "true" }, key.toUpperCase());
  const button = element("button", { type: "button" }, element("span", {}, ...described(type)), hint);
  Object.assign(button.dataset, { key, type: type.name });
  button.addEventListener("click", () => {
    if (!job.chosen.delete(type.name)) job.chosen.add(type.name);
    render();
  });
  return button;
}

let itemOnShow, stepOnShow;

function showItem(item) {
  if (item.task === "message") {
    showPassage(byId("text"), item.text);
    const none = { title: "No need and no incident", description: "" };
    const found = item.types.filter((type) => item.suggested.includes(type.name));
    const rows = (found.length ? found : [none]).map((type) => element("li", {}, ...described(type)));
    byId("suggested").replaceChildren(...rows);
    byId("types").replaceChildren(...item.types.map(typeButton));
  } else {
    byId("english").textContent = item.english;
    byId("target").textContent = item.target;
    byId("sense").textContent = item.sense && `Subject: ${item.sense}`;
    byId("typed").value = job.typed;
    showPassage(byId("example"), item.example);
  }
}

function render() {
  const { item, step, answered } = job;
  for (const node of all("[data-on]")) node.hidden = !node.dataset.on.split(" ").includes(step);
  for (const tab of all("[data-job]")) tab.setAttribute("aria-pressed", tab.dataset.job === job.name);
  if (item && item !== itemOnShow) showItem(item);
  if (item !== itemOnShow || step !== stepOnShow) {
    // A button that kept the focus would take the next Enter for itself.
    if (isShown(byId("typed"))) byId("typed").focus({ preventScroll: true });
    else document.activeElement?.blur();
    document.querySelector("main").scrollTop = 0;
    byId("text").scrollTop = (byId("text").querySelector("mark")?.offsetTop ?? 0) - 80;
  }
  [itemOnShow, stepOnShow] = [item, step];
  document.querySelector("main").setAttribute("aria-busy", Boolean(job.busy));

  for (const button of all("[data-action]")) {
    button.setAttribute("aria-disabled", !isAllowed(button.dataset.action));
  }
  if (step === "types") {
    for (const button of all("[data-type]")) {
      button.setAttribute("aria-pressed", job.chosen.has(button.dataset.type));
    }
    const label = job.chosen.size ? `Save ${job.chosen.size} chosen` : "None of these";
    document.querySelector("[data-action=saveTypes] span").textContent = label;
  }
  const goal = job.goals.find((count) => count > answered);
  Object.assign(byId("bar"), { max: goal ?? 1, value: answered ?? 0 });
  const count = `${answered} saved${goal ? `, aiming for ${goal}` : ""}`;
  byId("count").textContent = answered === undefined ? "" : count;
  // Setting the same text again would make a screen reader repeat it.
  if (byId("status").textContent !== job.status) byId("status").textContent = job.status ?? "";
  byId("status").classList.toggle("problem", Boolean(job.isProblem));
}

function open(name) {
  job = jobs[name];
  history.replaceState(null, "", `#${name}`);
  if (job.step || job.busy) render();
  else load(job);
}

async function watchRetraining(start) {
  let state, problem;
  try {
    ({ state, problem } = await call("retraining", start));
    byId("retraining").textContent = `${RETRAINING[state]} ${problem ?? ""}`.trim();
  } catch (error) {
    if (start) byId("retraining").textContent = error.message;
  }
  byId("retrain").disabled = state === "running";
  clearTimeout(poll);
  // Another speaker, or choosing new questions, may start a run, so this never stops looking.
  poll = setTimeout(watchRetraining, POLL_MILLISECONDS * (state === "running" ? 1 : 4));
}

// On an Ethiopic, Arabic or French keyboard, go by where the key lies.
function keyOf(event) {
  const typed = event.key.toLowerCase();
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase();
  return /^[a-z0-9]$/.test(typed) ? typed : (place ?? typed);
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const key = keyOf(event);
  if (key === "enter" && event.target.matches("button:focus-visible:not([data-type])")) return;
  const button = all("[data-key]").find((one) => one.dataset.key === key && isShown(one));
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});
for (const button of all("[data-action]")) {
  button.addEventListener("click", () => act(button.dataset.action));
}
for (const tab of all("[data-job]")) tab.addEventListener("click", () => open(tab.dataset.job));
byId("typed").addEventListener("input", (event) => (job.typed = event.target.value));
byId("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  act("saveWord");
});
byId("retrain").addEventListener("click", () => watchRetraining({}));

open(location.hash === "#words" ? "words" : "messages");
watchRetraining();
