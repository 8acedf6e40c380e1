import type { Author, Diff, ObjectReport, Place, Remark, Report } from "../protocol.ts";
import { atMost, button, byId, type Child, element, fill } from "./dom.ts";
import { pipelineView } from "./pipeline-view.ts";
import { section } from "./section.ts";

export const SIGNS = { admitted: "✓", changed: "✓", denied: "✕", unchecked: "?", failed: "!" };
const WORDS = {
  admitted: "Admitted",
  changed: "Changed",
  denied: "Denied",
  unchecked: "No verdict",
  failed: "No verdict",
};
const MOST_OBJECTS = 25;
const MOST_ROWS = 100;

/** Draws the verdict, and for each object its findings, changes and steps. */
export class ReportView {
  readonly #reveal: (place: Place) => void;

  constructor(reveal: (place: Place) => void) {
    this.#reveal = reveal;
  }

  draw({ verdict, summary, remarks, objects }: Report): void {
    byId("verdict").className = verdict;
    fill(byId("verdict"), [sign(verdict), element("strong", "", WORDS[verdict]), element("span", "", summary)]);
    const deniedFirst = objects.toSorted((a, b) => Number(b.verdict === "denied") - Number(a.verdict === "denied"));
    fill(byId("report"), [
      remarks.length > 0 && this.#remarks(remarks),
      ...atMost(MOST_OBJECTS, deniedFirst, (object) => this.#object(object)),
    ]);
  }

  #object({ title, verdict, remarks, diffs, stages, podStages, stored }: ObjectReport): HTMLElement {
    const own = diffs.filter(({ isRoutine }) => !isRoutine);
    const routine = diffs.filter(({ isRoutine }) => isRoutine);
    const changes = (name: string, some: Diff[]): Child =>
      some.length > 0 && section(name, true, ...some.map((diff) => this.#diff(diff)));
    return element(
      "article",
      `object ${verdict}`,
      element("h3", "", sign(verdict), title, element("span", "word", verdict)),
      remarks.length > 0 && this.#remarks(remarks),
      changes("Changed by policies", own),
      stages.length > 0 && section("Pipeline", true, pipelineView(stages)),
      podStages.length > 0 && section("Pipeline of its Pods", false, pipelineView(podStages)),
      changes("Changed by the server", routine),
      stored !== undefined && section("As it would be stored", false, element("pre", "stored", stored)),
    );
  }

  #remarks(remarks: readonly Remark[]): HTMLElement {
    const rows = atMost(MOST_ROWS, remarks, ({ severity, message, field, place, author }) =>
      element(
        "div",
        `remark ${severity}`,
        element("p", "", element("b", "", severity), field && element("code", "", `${field}: `), message),
        element(
          "p",
          "source",
          place && this.#link(`${place.pane}, line ${place.line}`, place),
          author && this.#author(author),
        ),
      ),
    );
    return element("div", "remarks", ...rows);
  }

  #diff({ author, edits }: Diff): HTMLElement {
    const rows = atMost(MOST_ROWS, edits, ({ parent, removed, added }, index) =>
      element(
        "div",
        "",
        parent !== edits[index - 1]?.parent && element("code", "parent", parent),
        removed && element("del", "", removed),
        added && element("ins", "", added),
      ),
    );
    return element("div", "diff", element("p", "source", this.#author(author)), ...rows);
  }

  #author({ name, place }: Author): HTMLElement {
    return place ? this.#link(name, place) : element("span", "", name);
  }

  #link(text: string, place: Place): HTMLElement {
    return button("link", () => this.#reveal(place), text);
  }
}

function sign(verdict: Report["verdict"]): HTMLElement {
  const made = element("span", "sign", SIGNS[verdict]);
  made.ariaHidden = "true";
  return made;
}
