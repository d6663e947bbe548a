"use strict";

// The steps are an introduction, two for each document (ratings, attention question), and the ending.
const steps = document.querySelectorAll("template");
const main = document.querySelector("main");
const settings = JSON.parse(main.dataset.settings);
const storageKey = `sumtone-study-${settings.header.page}`;
const element = (id) => document.getElementById(id);

let state = restored() ?? {
  step: 0,
  tasks: settings.summaries.map(() => ({ seconds: 0, ratings: {}, seen: [], done: false })),
};
let lastTick = performance.now();
let savedText = answersText();

function restored() {
  try {
    const found = JSON.parse(localStorage.getItem(storageKey));
    return steps[found.step] && found.tasks.length === settings.summaries.length ? found : null;
  } catch {
    return null;
  }
}

function keep() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(state));
  } catch {
    element("forgetful").hidden = false;
  }
}

function currentTask() {
  return state.tasks[Math.floor((state.step - 1) / 2)];
}

function answersText() {
  const answers = state.tasks.flatMap((task, index) => {
    if (!task.done || !task.seen.length) return [];
    const ratings = Array.from({ length: settings.summaries[index] }, (_, summary) =>
      Object.fromEntries(settings.questions.map((name) => [name, task.ratings[`${name}-${summary + 1}`]])),
    );
    return [{ task: index + 1, seconds: Math.floor(task.seconds), ratings, seen: task.seen }];
  });
  return `${JSON.stringify({ ...settings.header, answers }, null, 1)}\n`;
}

function save() {
  savedText = answersText();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([savedText], { type: "application/json" }));
  link.download = settings.file;
  link.click();
  element("saved")?.replaceChildren(`Look for ${settings.file} among your downloads.`);
}

function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

function showStatus() {
  const task = currentTask();
  const done = state.tasks.filter((each) => each.done).length;
  const short = task && task.seconds < settings.minSeconds;
  const needed = short ? ` (take at least ${clock(settings.minSeconds)})` : "";
  element("progress").textContent = `${done} of ${state.tasks.length} done`;
  element("timer").textContent = task ? `This document: ${clock(task.seconds)}${needed}` : "";
  element("save-now").style.visibility = done && task ? "visible" : "hidden";
}

function tick() {
  const now = performance.now();
  const task = currentTask();
  if (task && !document.hidden) {
    // A longer gap means that the computer slept.
    task.seconds += Math.min((now - lastTick) / 1000, 5);
    keep();
    showStatus();
  }
  lastTick = now;
}

function requireOneSeen() {
  const problem = currentTask()?.seen.length ? "" : "Mark at least one summary.";
  main.querySelector("[name=seen]")?.setCustomValidity(problem);
}

function show() {
  main.replaceChildren(steps[state.step].content.cloneNode(true));
  const task = currentTask();
  for (const input of main.querySelectorAll("input")) {
    const value = Number(input.value);
    input.checked = input.name === "seen" ? task.seen.includes(value) : task.ratings[input.name] === value;
  }
  main.querySelector("textarea")?.replaceChildren(answersText());
  requireOneSeen();
  showStatus();
}

function move(by) {
  tick();
  state.step += by;
  keep();
  show();
  scrollTo(0, 0);
  main.querySelector("h2").focus({ preventScroll: true });
}

main.addEventListener("change", ({ target }) => {
  const task = currentTask();
  if (target.name === "seen") {
    task.seen = Array.from(main.querySelectorAll(":checked"), (input) => Number(input.value));
  } else {
    task.ratings[target.name] = Number(target.value);
  }
  requireOneSeen();
  keep();
});

main.addEventListener("submit", (event) => {
  event.preventDefault();
  if (state.step === steps.length - 1) return save();
  if (main.querySelector("[name=seen]")) currentTask().done = true;
  move(1);
});

document.addEventListener("keydown", (event) => {
  const groups = [...main.querySelectorAll("fieldset")];
  const group = event.target.closest("fieldset") ?? groups.find((each) => !each.querySelector(":checked"));
  if (!group || !/^[1-5]$/.test(event.key) || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const choice = group.querySelector(`[type=radio][value="${event.key}"]`);
  if (!choice) return;
  event.preventDefault();
  choice.click();
  const next = groups[groups.indexOf(group) + 1];
  (next?.querySelector(":checked") ?? next?.querySelector("input") ?? main.querySelector("nav :last-child")).focus();
});

document.addEventListener("click", ({ target }) => {
  if (target.dataset.action === "back") move(-1);
  if (target.dataset.action === "save") save();
});

// The same page in a second tab must follow this one, or it would write older answers over newer ones.
addEventListener("storage", (event) => {
  const newer = event.key === storageKey && restored();
  if (!newer) return;
  const untimed = (each) => JSON.stringify(each, (name, value) => (name === "seconds" ? 0 : value));
  const changed = untimed(newer) !== untimed(state);
  state = newer;
  if (changed) show();
});

addEventListener("beforeunload", (event) => {
  if (!element("forgetful").hidden && answersText() !== savedText) event.preventDefault();
});

document.addEventListener("visibilitychange", () => {
  lastTick = performance.now();
});
setInterval(tick, 1000);
keep();
show();
