// What the two buttons in the header do.
import type { Case } from "../case.ts";
import { byId, element, messageOf } from "./dom.ts";
import type { JudgeClient } from "./judge-client.ts";
import { fragmentOf } from "./link.ts";

const TEST_FILE = "playground.test.yaml";

/** Shows the link too, as the clipboard may be refused. */
export async function share(given: Case): Promise<void> {
  const fragment = await fragmentOf(given).catch(() => undefined);
  if (!fragment) return tell("This case is too large for a link, which holds at most 1 MB.");
  const link = element("input", "");
  Object.assign(link, { value: new URL(fragment, location.href).href, readOnly: true, ariaLabel: "Link" });
  const isCopied = await navigator.clipboard?.writeText(link.value).then(
    () => true,
    () => false,
  );
  tell(`${isCopied ? "Copied. " : ""}Whoever has this link can read all that is in the editors.`, link);
  link.select();
}

export async function saveTest(given: Case, client: JudgeClient): Promise<void> {
  try {
    const file = new Blob([await client.ask("writeTest", given)], { type: "application/yaml" });
    const link = Object.assign(element("a", ""), { href: URL.createObjectURL(file), download: TEST_FILE });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    tell(`Saved as ${TEST_FILE}. Run it with postern test.`);
  } catch (error) {
    tell(`Not saved: ${messageOf(error)}.`);
  }
}

/** With no arguments, it takes the last message away. */
export function tell(...message: (string | Node)[]): void {
  byId("message").replaceChildren(...message);
}
