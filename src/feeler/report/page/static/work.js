// The user's work: classes and marks, which are spans or objects. It can be undone, and outlives a reload.

// As `clean_label` has it in Python.
const keyOfName = (name) => name.normalize("NFKC").toUpperCase().toLowerCase();
const isSameName = (one, other) => keyOfName(one) === keyOfName(other);
const cleanName = (text) => text.replace(/[\s\x00-\x1f\x85\ufffd]+/g, " ").normalize("NFC").replace(/^ *('(?=[-=+@]))?|[. …]+$/g, "");
// A spreadsheet would run a label that starts like a formula. feeler reads it without the apostrophe.
const disarmed = (label) => label.replace(/^(?=[-=+@])/, "'");

// What became of a name that the page was made with. `renamings` are pairs of an old and a new name, in order.
const nameAfter = (renamings, first) => renamings.reduce((name, [from, to]) => (isSameName(name, from) ? to : name), first);

class Work {
  key = `feeler-${data.marking.key}`;
  past = [];
  future = [];
  fresh = { classes: data.marking.classes, marks: data.marking.marks, renamings: [] };
  state = this.stored() ?? this.fresh;

  stored() {
    try {
      const { classes, marks, renamings = [] } = JSON.parse(localStorage.getItem(this.key));
      const added = this.fresh.classes.filter((name) => !classes.some((own) => isSameName(own, nameAfter(renamings, name))));
      return { classes: [...classes, ...added], marks, renamings };
    } catch {
      return null;
    }
  }

  // Begin a step of the history. The changes that follow are undone together.
  begin() {
    this.past.push(this.state);
    this.future = [];
  }

  change(changes) {
    this.state = { ...this.state, ...changes };
    try {
      localStorage.setItem(this.key, JSON.stringify(this.state));
      this.isAtRisk = false;
    } catch {
      this.isAtRisk = true;
    }
  }

  // The changes that rename a class. If another has that name, the two become one.
  renamed(from, to) {
    const { classes, marks, renamings } = this.state;
    return {
      classes: classes.includes(to) ? classes.filter((own) => own !== from) : classes.map((own) => (own === from ? to : own)),
      marks: marks.map((own) => (own.label === from ? { ...own, label: to } : own)),
      renamings: [...renamings, [from, to]],
    };
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.state);
    this.change(from.pop());
  }

  undo = () => this.travel(this.past, this.future);
  redo = () => this.travel(this.future, this.past);

  // `cellsOf` says where a mark is, by column.
  asLabelFile(cellsOf) {
    const { path } = data.marking;
    const others = data.marking.others.map((row) => ({ ...row, label: nameAfter(this.state.renamings, row.label) }));
    const own = this.state.marks.map((mark) => ({ path, label: mark.label, ...cellsOf(mark), ...mark.columns }));
    const names = [...new Set([...own, ...others].flatMap(Object.keys))];
    const rows = [...others, ...own].map((row) => ({ ...row, label: disarmed(row.label) }));
    const quoted = (cell) => (/[",;\t\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
    const lines = [names, ...rows.map((row) => names.map((name) => String(row[name] ?? "")))];
    return lines.map((cells) => `${cells.map(quoted).join(",")}\n`).join("");
  }
}
