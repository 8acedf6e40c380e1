import type { Report } from "../protocol.ts";
import { byId, messageOf } from "./dom.ts";
import type { Form } from "./form.ts";
import type { JudgeClient } from "./judge-client.ts";
import { ReleasesView } from "./releases-view.ts";
import { ReportView } from "./report-view.ts";

/** Keeps the verdicts in step with the form. */
export class Judging {
  readonly #form: Form;
  readonly #client: JudgeClient;
  readonly #report: ReportView;
  #releases: ReleasesView | undefined;
  #edition = 0;
  #running = Promise.resolve();

  constructor(form: Form, client: JudgeClient) {
    this.#form = form;
    this.#client = client;
    this.#report = new ReportView((place) => form.reveal(place));
  }

  /** The form has changed, so whatever is being judged will not be drawn. */
  outdate(): void {
    this.#edition++;
    byId("results").ariaBusy = "true";
  }

  /** Of the calls that come while the worker is busy, only the last is judged. */
  refresh(): void {
    this.outdate();
    const edition = this.#edition;
    const isCurrent = (): boolean => edition === this.#edition;
    this.#running = this.#running
      .then(() => (isCurrent() ? this.#judge(isCurrent) : undefined))
      .catch((error) => {
        if (isCurrent()) this.#draw(failure(error));
      });
  }

  /** The chosen release comes first, and then the others, newest first. */
  async #judge(isCurrent: () => boolean): Promise<void> {
    const releases = await this.#client.releases();
    const view = (this.#releases ??= this.#offer(releases));
    const given = this.#form.read();
    const chosen = given.release || (releases.at(-1) as string);
    view.restart(chosen);
    const report = await this.#client.ask("judge", given);
    if (!isCurrent()) return;
    this.#draw(report);
    view.draw(chosen, report);

    for (const release of releases.filter((each) => each !== chosen).reverse()) {
      const other = await this.#client.ask("judge", { ...given, release }).catch(failure);
      if (!isCurrent()) return;
      view.draw(release, other);
    }
  }

  #draw(report: Report): void {
    this.#report.draw(report);
    this.#form.mark(report);
    byId("results").ariaBusy = "false";
  }

  #offer(releases: readonly string[]): ReleasesView {
    this.#form.offerReleases(releases);
    return new ReleasesView(releases, (release) => this.#form.chooseRelease(release));
  }
}

function failure(error: unknown): Report {
  return { verdict: "failed", summary: messageOf(error), remarks: [], objects: [] };
}
