import { Desk } from "./desk.js";
import { RESTYLE, SUMMARIZE } from "./tasks.js";

const settings = JSON.parse(document.body.dataset.settings);
const views = [SUMMARIZE, RESTYLE]
  .filter((task) => settings[task.name])
  .map((task) => {
    const panel = document.getElementById(task.name);
    return { panel, tab: document.getElementById(`${task.name}-tab`), desk: new Desk(panel, task, settings) };
  });
let active;

function activate(view) {
  active = view;
  for (const each of views) {
    each.panel.hidden = each !== view;
    each.tab.setAttribute("aria-selected", each === view);
    each.tab.tabIndex = each === view ? 0 : -1;
  }
}

for (const [at, view] of views.entries()) {
  view.tab.addEventListener("click", () => activate(view));
  view.tab.addEventListener("keydown", ({ key }) => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    activate(views[(at + 1) % views.length]);
    active.tab.focus();
  });
}
document.getElementById("restyle-tab").hidden = !settings.restyle;
activate(views[0]);
if (matchMedia("(pointer: fine)").matches) active.desk.source.focus();

document.addEventListener("keydown", (event) => {
  if (event.isComposing || document.querySelector("dialog")) return;
  if (event.key === "Escape") active.desk.escape();
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    active.desk.form.requestSubmit();
  }
});

// On the whole window, or a file that misses the pane would replace the page.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length) active.desk.open([...event.dataTransfer.files]);
  });
}
