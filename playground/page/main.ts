// The work is kept in the tab's history entry: a reload finds it, and Back returns to it from an example or a link.
import { type Case, caseFrom, type ServedProject } from "../case.ts";
import { EXAMPLES, type Example } from "../examples/index.ts";
import { saveTest, share, tell } from "./actions.ts";
import { byId } from "./dom.ts";
import { Form } from "./form.ts";
import { JudgeClient } from "./judge-client.ts";
import { Judging } from "./judging.ts";
import { caseInFragment, LINK_PREFIX } from "./link.ts";

interface Work {
  readonly case: Case;
  /** The title of the example that it started from. */
  readonly origin: string;
  /** The project as it was served. A reload takes anew each part of it that has not been edited. */
  readonly served?: ServedProject | null;
}

const PROJECT = "This project";
const PAUSE_MS = 150;

const client = new JudgeClient();
const form: Form = new Form(onEdit, (cursor) => client.ask("complete", form.read(), cursor));
const judging = new Judging(form, client);
const chooser = byId<HTMLSelectElement>("example");
let pause: ReturnType<typeof setTimeout> | undefined;

const project = await fetchProject();
const examples = project?.policies || project?.omissions.length ? [exampleOf(project), ...EXAMPLES] : EXAMPLES;
for (const { title } of examples) chooser.add(new Option(title, title));

chooser.addEventListener("change", () => {
  keep();
  history.pushState(workFrom(examples.find(({ title }) => title === chooser.value)), "");
  void restore();
});
byId("share").addEventListener("click", () => share(form.read()));
byId("save").addEventListener("click", () => saveTest(form.read(), client));
addEventListener("popstate", restore);
await restore();

// On loopback it is not needed, and would answer for whatever took the port next.
if (!project) navigator.serviceWorker?.register("offline.js").catch(console.warn);

function onEdit(): void {
  judging.outdate();
  clearTimeout(pause);
  pause = setTimeout(() => {
    keep();
    judging.refresh();
  }, PAUSE_MS);
}

function keep(): void {
  history.replaceState({ ...history.state, case: form.read() }, "");
}

async function restore(): Promise<void> {
  clearTimeout(pause);
  tell();
  const work = (await workInLink()) ?? withFreshProject(history.state) ?? workFrom(examples[0]);
  // Without its fragment, so that a reload does not put the link's case in the place of later edits.
  history.replaceState(work, "", location.href.split("#")[0]);
  form.write(caseFrom(work.case));
  const example = examples.find(({ title }) => title === work.origin);
  chooser.value = example?.title ?? "";
  byId("lesson").textContent = example?.lesson ?? "This case came in a link. Edit it, and the verdict follows.";
  judging.refresh();
}

async function workInLink(): Promise<Work | undefined> {
  if (!location.hash.startsWith(LINK_PREFIX)) return undefined;
  try {
    return { case: await caseInFragment(location.hash), origin: "" };
  } catch {
    tell("This link could not be opened: it is cut short or damaged, or holds more than 1 MB.");
    return undefined;
  }
}

function workFrom(example: Example | undefined): Work {
  return { case: caseFrom(example?.case ?? {}), origin: example?.title ?? "", served: project };
}

function withFreshProject(work: Work | null): Work | null {
  if (!project || work?.origin !== PROJECT) return work;
  const unedited = (["policies", "settings", "release"] as const).filter(
    (key) => work.case[key] === work.served?.[key],
  );
  const fresh = Object.fromEntries(unedited.map((key) => [key, project[key]]));
  return { ...work, case: { ...work.case, ...fresh }, served: project };
}

function fetchProject(): Promise<ServedProject | null> {
  return fetch("project.json")
    .then((response) => response.json())
    .catch(() => null);
}

function exampleOf({ omissions, ...rest }: ServedProject): Example {
  const lesson = ["Try a manifest against your project. Edits here do not change its files.", ...omissions].join(" ");
  return { title: PROJECT, lesson, case: { ...rest, manifests: EXAMPLES[0]?.case.manifests } };
}
