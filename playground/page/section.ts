import { type Child, element } from "./dom.ts";

/** What was opened or closed by hand, by its title without any count, so that the next verdict is drawn the same way. */
const choices = new Map<string, boolean>();

/** A part of the results that can be folded away. */
export function section(title: string, isOpen: boolean, ...children: Child[]): HTMLElement {
  const key = title.replace(/\d+/, "");
  const summary = element("summary", "", title);
  const details = element("details", "", summary, ...children);
  details.open = choices.get(key) ?? isOpen;
  summary.addEventListener("click", () => choices.set(key, !details.open));
  return details;
}
