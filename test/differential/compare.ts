import { joinPath } from "../../src/kube/field-errors.ts";
import { equal, getKey } from "../../src/kube/json.ts";
import { parseJson, stringifyJson } from "../../src/kube/json-text.ts";
import { warnedFields } from "./warnings.ts";

/** What the server or Postern said. Warnings are compared if the server's are given. */
export type Answer = { allowed: true; object: any; warnings?: string[] } | { allowed: false; status: any };

export interface Difference {
  type: "wrongly denied" | "wrongly admitted" | "code" | "causes" | "object" | "warnings";
  /** Alike for cases that show the same fault. */
  signature: string;
  detail: string;
}

/** Every time in a seed or an edit is earlier, so a later one came from a clock. */
const CLOCKS_START = Date.parse("2025-01-01");

export function compare(sent, server: Answer, postern: Answer): Difference | undefined {
  if (server.allowed && postern.allowed) {
    return compareObjects(sent, server.object, postern.object) ?? compareWarnings(server.warnings, postern.warnings);
  }
  const [want, got] = [causesOf(server), causesOf(postern)];
  const detail = `server: ${messageOf(server)}\nPostern: ${messageOf(postern)}`;
  if (server.allowed) return difference("wrongly denied", got[0] ?? postern.status.code, detail);
  if (postern.allowed) return difference("wrongly admitted", want[0] ?? server.status.code, detail);
  if (server.status.code !== postern.status.code) {
    return difference("code", `${server.status.code}, not ${postern.status.code}`, detail);
  }
  return compareSets("causes", want, got, detail);
}

function compareObjects(sent, want, got): Difference | undefined {
  // A deletion, a Binding and an Eviction are answered with no object, and a review or a token with a decision.
  if (!sent || want.kind === "Status" || /Review$|^TokenRequest$/.test(want.kind)) return undefined;
  const found = firstDifference(comparable(want, sent), comparable(got, sent), []);
  return found && difference("object", found.path, `server ${found.want}, Postern ${found.got}`);
}

function compareWarnings(want: string[] | undefined, got: string[]): Difference | undefined {
  const detail = `server: ${want?.join(" | ")}\nPostern: ${got?.join(" | ")}`;
  return want && compareSets("warnings", warnedFields(want), warnedFields(got), detail);
}

function compareSets(type: Difference["type"], want: string[], got: string[], detail: string): Difference | undefined {
  const missing = want.find((each) => !got.includes(each));
  const extra = got.find((each) => !want.includes(each));
  if (missing ?? extra) return difference(type, missing ? `lacks ${missing}` : `adds ${extra}`, detail);
}

function difference(type: Difference["type"], where, detail: string): Difference {
  return { type, signature: `${type}: ${String(where).replace(/\[[^\]]*\]/g, "[]")}`, detail };
}

const messageOf = (answer: Answer) => (answer.allowed ? "admitted" : answer.status.message);

/** The server's prose is not compared. Postern also gives a 400 the causes that the server leaves in its message. */
function causesOf(answer: Answer): string[] {
  const causes = answer.allowed || answer.status.code === 400 ? [] : (answer.status.details?.causes ?? []);
  const placed = causes.filter(({ field }) => field && field !== "<nil>");
  return placed.map(({ field, reason }) => `${field} ${reason}`).sort();
}

/** The object without what differs from run to run: identity, clocks and allocated addresses. */
function comparable(admitted, sent) {
  const { uid, name } = admitted.metadata;
  let text = stringifyJson(admitted).replace(/"(\d{4}-\d\d-\d\dT[\d:.]+Z)"/g, (quoted, time) =>
    Date.parse(time) > CLOCKS_START ? '"now"' : quoted,
  );
  if (uid) text = text.replaceAll(uid, "assigned");
  if (name && !sent.metadata?.name) text = text.replaceAll(name, "assigned");
  const object: any = parseJson(text);
  delete object.metadata.resourceVersion;
  delete object.metadata.managedFields;
  // The server's prose again.
  if (object.kind === "Pod") for (const condition of object.status.conditions ?? []) delete condition.message;
  if (object.kind === "Service") dropAllocations(object.spec, sent.spec ?? {});
  return object;
}

function dropAllocations(spec, sent): void {
  if (!sent.clusterIP) for (const field of ["clusterIP", "clusterIPs"]) delete spec[field];
  if (!sent.healthCheckNodePort) delete spec.healthCheckNodePort;
  for (const [index, port] of (spec.ports ?? []).entries()) if (!sent.ports?.[index]?.nodePort) delete port.nodePort;
}

export function firstDifference(want, got, path) {
  if (equal(want, got)) return undefined;
  const isNested = [want, got].every((value) => typeof value === "object" && value !== null);
  for (const key of isNested ? Object.keys({ ...want, ...got }) : []) {
    const found = firstDifference(getKey(want, key), getKey(got, key), [...path, Array.isArray(want) ? +key : key]);
    if (found) return found;
  }
  const shown = (value) => (value === undefined ? "nothing" : stringifyJson(value));
  return { path: joinPath(path), want: shown(want), got: shown(got) };
}
