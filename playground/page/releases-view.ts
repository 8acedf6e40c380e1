import type { Report } from "../protocol.ts";
import { button, byId, element, fill } from "./dom.ts";
import { SIGNS } from "./report-view.ts";

/** The verdict on every release, as a row of buttons that each choose one. */
export class ReleasesView {
  readonly #buttons = new Map<string, HTMLButtonElement>();

  constructor(releases: readonly string[], choose: (release: string) => void) {
    for (const release of releases)
      this.#buttons.set(
        release,
        button("pending", () => choose(release), release),
      );
    fill(byId("releases"), [...this.#buttons.values()]);
  }

  /** The last verdicts stay, dimmed, until new ones come. */
  restart(chosen: string): void {
    for (const [release, each] of this.#buttons) {
      each.classList.add("pending");
      each.ariaPressed = String(release === chosen);
    }
  }

  draw(release: string, { verdict, summary, objects }: Report): void {
    const each = this.#buttons.get(release);
    if (!each) return;
    const isWarned =
      verdict === "admitted" && objects.some(({ remarks }) => remarks.some(({ severity }) => severity === "warning"));
    each.className = isWarned ? "warned" : verdict;
    each.title = `Kubernetes ${release}: ${summary}`;
    each.ariaLabel = each.title;
    fill(each, [release, element("span", "", isWarned ? "!" : SIGNS[verdict])]);
  }
}
