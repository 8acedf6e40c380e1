import { type Case, caseFrom, PANES, type Pane } from "../case.ts";
import type { Cursor, Place, Report, Suggestion } from "../protocol.ts";
import { byId } from "./dom.ts";
import { Editor, type Mark } from "./editor.ts";

const FIELDS = ["release", "operation", "user", "groups"] as const;
const MOST_MARKS = 500;

/** The editors and fields in which a case is written. */
export class Form {
  readonly #editors: Record<Pane, Editor>;

  constructor(onChange: () => void, complete: (cursor: Cursor) => Promise<Suggestion[]>) {
    const editorOf = (pane: Pane): Editor =>
      new Editor(byId(pane), { onChange, complete: pane === "settings" ? undefined : complete });
    this.#editors = Object.fromEntries(PANES.map((pane) => [pane, editorOf(pane)])) as Record<Pane, Editor>;
    for (const name of FIELDS) field(name).addEventListener("input", onChange);
    field("operation").addEventListener("input", showOldPane);
  }

  read(): Case {
    const texts = PANES.map((pane) => [pane, this.#editors[pane].text]);
    return caseFrom(Object.fromEntries([...texts, ...FIELDS.map((name) => [name, field(name).value])]));
  }

  write(given: Case): void {
    for (const pane of PANES) this.#editors[pane].open(given[pane]);
    this.#offer(given.release);
    for (const name of FIELDS) field(name).value = given[name];
    byId<HTMLDetailsElement>("settings-pane").open = given.settings !== "";
    showOldPane();
  }

  offerReleases(releases: readonly string[]): void {
    const chosen = field("release").value;
    const options = releases.toReversed().map((release) => new Option(release, release));
    field("release").replaceChildren(new Option(`Newest (${releases.at(-1)})`, ""), ...options);
    this.#offer(chosen);
    field("release").value = chosen;
  }

  chooseRelease(release: string): void {
    field("release").value = release;
    field("release").dispatchEvent(new Event("input"));
  }

  /** Marks each finding on its line, and the rule that denied on its own. */
  mark({ remarks, objects }: Pick<Report, "remarks" | "objects">): void {
    const marks = [...remarks, ...objects.flatMap((object) => object.remarks)]
      .slice(0, MOST_MARKS)
      .flatMap(({ severity, message, place, author }): Mark[] => [
        ...(place ? [{ severity, message, place }] : []),
        ...(author?.place ? [{ severity: "note" as const, message, place: author.place }] : []),
      ]);
    for (const pane of PANES) this.#editors[pane].mark(marks.filter(({ place }) => place.pane === pane));
  }

  reveal(place: Place): void {
    if (place.pane === "settings") byId<HTMLDetailsElement>("settings-pane").open = true;
    this.#editors[place.pane].reveal(place);
  }

  /** A link may name a release that this build lacks. The verdict then says so, and is not given for another. */
  #offer(release: string): void {
    const select = byId<HTMLSelectElement>("release");
    if (![...select.options].some(({ value }) => value === release)) select.add(new Option(release, release));
  }
}

function field(name: (typeof FIELDS)[number]): HTMLInputElement | HTMLSelectElement {
  return byId<HTMLInputElement | HTMLSelectElement>(name);
}

function showOldPane(): void {
  byId("old-pane").hidden = field("operation").value !== "UPDATE";
}
