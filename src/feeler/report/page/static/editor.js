// What labelling always has: classes, undo, the list of marks, and saving. Its tool makes the marks.

const work = new Work(), tool = makeTool(), MOST_LISTED = 200;
// The class that is marked, or null to erase.
let brush = work.state.classes[0] ?? null;

const colourOfClass = (label) => (label === null ? GREY : data.marking.locates ? KINDS[label][0] : colourOf(work.state.classes.indexOf(label)));
const tell = (text) => (byId("status").textContent = text);
const afterStopping = (action) => (...given) => (tool.stop(), action(...given), refresh());
const edit = afterStopping((changes) => (work.begin(), work.change(changes)));
const undo = afterStopping(work.undo), redo = afterStopping(work.redo), stop = afterStopping(() => {});

function choose(label) {
  tool.choose(label);
  brush = label;
  refresh();
}

function refresh() {
  const { classes } = work.state;
  if (brush !== null && !classes.includes(brush)) brush = classes[0] ?? null;
  const button = (label, key) => element("button", { ariaPressed: String(brush === label), onclick: () => choose(label) },
    ...(label === null ? ["Erase"] : [swatch(colourOfClass(label)), label]), key < 10 ? element("kbd", {}, key) : "");
  byId("classes").replaceChildren(...classes.map((label, index) => button(label, index + 1)), button(null, 0));
  byId("rename").disabled = brush === null;
  byId("undo").disabled = !work.past.length;
  byId("redo").disabled = !work.future.length;
  tool.show();
  list();
  if (work.isAtRisk) tell("This browser won't keep your work across a reload, so save it before you leave.");
  else tell(classes.length ? tool.hint(brush === null ? "erase" : `mark ${brush}`) : "Add your first class.");
}

function list() {
  const { classes, marks } = work.state;
  const more = marks.length > MOST_LISTED ? `. Listed: ${MOST_LISTED} of ${marks.length}, around the cursor` : "";
  byId("totals").textContent = classes.map((label) => `${label} ${tool.total(marks.filter((own) => own.label === label))}`).join(", ") + more;
  const near = lastUpTo(marks.map(tool.positionOf), player.position);
  const first = clamp(near - MOST_LISTED / 2, 0, Math.max(0, marks.length - MOST_LISTED));
  const controls = () => [...byId("marks").querySelectorAll("input, button")], focused = controls().indexOf(document.activeElement);
  const wasTyping = document.activeElement.matches("#marks input");
  byId("marks").replaceChildren(...marks.slice(first, first + MOST_LISTED).map(rowOf));
  // Otherwise the digits of the next bound would choose classes.
  if (wasTyping) controls()[focused]?.select?.();
}

function rowOf(mark) {
  const others = () => work.state.marks.filter((own) => own !== mark);
  const field = (name) => element("td", { className: "left" }, element("input", {
    type: "number", step: "any", value: mark[name], ariaLabel: name,
    onchange({ target }) {
      const marks = tool.added(others(), { ...mark, [name]: target.valueAsNumber });
      target.onchange = null; // removing a field that has the focus would send the change again
      tool.stop();
      if (marks) work.begin(), work.change({ marks });
      setTimeout(refresh); // once the focus has moved on
    },
    onkeydown({ key, target }) {
      if (key === "Enter") target.blur();
    },
  }));
  const go = () => player.jump(tool.positionOf(mark));
  const name = element("button", { title: "Go there", onclick: go }, swatch(colourOfClass(mark.label)), mark.label);
  const remove = element("button", { ariaLabel: "Delete", onclick: () => edit({ marks: others() }) }, "×");
  return element("tr", {}, element("th", {}, name), ...Object.keys(tool.fields).map(field), element("td", {}, remove));
}

// Takes the name that was typed, or says why there is none.
function takeName() {
  const field = byId("new-class"), name = cleanName(field.value);
  if (name && !isSameName(name, "unknown")) {
    field.value = "";
    field.blur();
    return name;
  }
  tell(name ? "unknown is feeler's own answer. Leave such stretches unmarked." : "Type the name first.");
  field.focus();
  return null;
}

function addClass(event) {
  event.preventDefault();
  const { classes } = work.state, name = takeName();
  if (!name) return;
  brush = classes.find((own) => isSameName(own, name)) ?? name;
  if (classes.includes(brush)) stop();
  else edit({ classes: [...classes, name] });
}

function renameClass() {
  const from = brush, name = takeName();
  if (!name || name === from) return;
  const other = work.state.classes.find((own) => own !== from && isSameName(own, name));
  brush = other ?? name;
  edit(work.renamed(from, brush));
  if (other && !work.isAtRisk) tell(`${from} is now part of ${other}. Undo parts them again.`);
}

function save() {
  document.activeElement.blur(); // a bound that is being typed counts
  if (!work.state.marks.length && !data.marking.others.length) return tell("There is nothing to save yet.");
  const href = URL.createObjectURL(new Blob([work.asLabelFile(tool.cellsOf)], { type: "text/csv" }));
  element("a", { href, download: data.marking.file }).click();
  setTimeout(tell, 0, `Saved with your downloads, perhaps with a number added to its name. Train on the newest: ${data.marking.command}`);
}

addEventListener("keydown", (event) => {
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.altKey || (isTyping(event) && !(isCommand && event.key.toLowerCase() === "s"))) return;
  // By the key's place too, since some keyboards need Shift for a digit.
  const digit = /^\d$/.test(event.key) ? event.key : !actions[event.key] && event.code.match(/^Digit(\d)$/)?.[1];
  const label = digit ? [null, ...work.state.classes][digit] : undefined;
  const action = isCommand
    ? { z: event.shiftKey ? redo : undo, y: redo, s: save }[event.key.toLowerCase()]
    : event.key === "Escape" ? stop : label !== undefined && !event.repeat && (() => choose(label));
  if (!action) return;
  event.preventDefault();
  action();
});
// The same page in another tab.
addEventListener("storage", ({ key }) => key === work.key && ((work.state = work.stored() ?? work.state), stop()));
addEventListener("beforeunload", (event) => work.isAtRisk && event.preventDefault());

for (const [id, action] of Object.entries({ undo, redo, save, rename: renameClass, reset: () => edit(work.fresh) })) byId(id).onclick = action;
byId("adding").onsubmit = addClass;
byId("fields").append(...Object.values(tool.fields).map((title) => element("th", { className: "left" }, title)), element("th"));
refresh();
