// The rows of the built-in kinds' tests. Each row is one write, tried on every Kubernetes version that it holds for.

import { expect, test } from "vitest";
import { copy } from "../../../src/kube/json.ts";
import type { Gate, Gates } from "../../../src/release/gates.ts";
import { edited, type Path } from "../../differential/edits.ts";
import { warnedFields } from "../../differential/warnings.ts";
import { type Answer, serversUnderTest } from "./servers.ts";

/** Values by path, such as `spec.ports[0].name` or `metadata.labels[example.com/a]`. `undefined` means absent. */
type Fields = Record<string, unknown>;

interface Setting {
  manifest: object;
  prefix: string;
  since: number;
  until: number;
  /** What a server's gates must be, for the rows to hold there. */
  gates?: Partial<Gates>;
  /** Set for updates: what a controller has written to the stored object's status, if anything. */
  stored?: Fields;
  subResource?: string;
}

const servers = await serversUnderTest();

/** Rows that create `manifest`, each with some fields changed. */
export function writesOf(manifest: object) {
  return writes({ manifest, prefix: "", since: 0, until: Number.POSITIVE_INFINITY });
}

function writes(setting: Setting) {
  const { manifest, prefix, since, until, stored, subResource } = setting;
  const needs = Object.entries(setting.gates ?? {});
  const full = (path: string) => (/^(?:[. ]|\[[^\]]|$)/.test(path) ? prefix + path : path);
  const changed = (object, fields: Fields) =>
    Object.entries(fields).reduce((result, [path, value]) => withField(result, stepsOf(full(path)), value), object);

  function row(name: string, fields: Fields, check: (answer: Answer, version: string) => void): void {
    const chosen = servers.filter(
      ({ minor, gates }) => since <= minor && minor <= until && needs.every(([gate, isOn]) => gates[gate] === isOn),
    );
    // A replay has one server, which may be of another version.
    if (chosen.length === 0 && servers.length === 1) return;
    test(name, async () => {
      expect.hasAssertions();
      for (const server of chosen) {
        const withStatus = stored && Object.keys(stored).length > 0 ? (old) => changed(old, stored) : undefined;
        const answer = stored
          ? await server.update(manifest, withStatus, (old) => changed(old, fields), subResource)
          : await server.create(changed(manifest, fields));
        check(answer, `on ${server.name}: ${answer.message}`);
      }
    });
  }

  return {
    /** Paths that start with `.` or `[` now start here, and so does a fault with no path before its reason. */
    at: (path: string) => writes({ ...setting, prefix: full(path) }),
    with: (fields: Fields) => writes({ ...setting, manifest: changed(manifest, fields) }),
    since: (minor: number) => writes({ ...setting, since: minor }),
    until: (minor: number) => writes({ ...setting, until: minor }),
    on: (gate: Gate) => writes({ ...setting, gates: { ...setting.gates, [gate]: true } }),
    off: (gate: Gate) => writes({ ...setting, gates: { ...setting.gates, [gate]: false } }),
    /** The manifest is stored first, and given this status. Rows then change what was stored. */
    updating: (status: Fields = {}) => writes({ ...setting, stored: status }),
    through: (name: string) => writes({ ...setting, subResource: name }),

    /** `want` lists fields of the admitted object. */
    admits(name: string, fields: Fields, want: Fields = {}): void {
      row(`admits ${name}`, fields, ({ object }, context) => {
        expect(object, context).toBeDefined();
        for (const [path, value] of Object.entries(want)) {
          const found = stepsOf(full(path)).reduce((node, step) => node?.[step], object);
          expect(found, `${full(path)} ${context}`).toEqual(value);
        }
      });
    },

    /** Admitted, with warnings about just these paths, or about what `warnedFields` calls them. */
    warns(name: string, fields: Fields, ...paths: string[]): void {
      row(`${paths.length > 0 ? "warns of" : "says nothing of"} ${name}`, fields, ({ warnings }, context) => {
        expect(warnings && warnedFields(warnings), context).toEqual(paths.map(full).sort());
      });
    },

    /** Each fault is a path and a reason without its `FieldValue`, as in `spec.replicas Invalid`. */
    refuses(name: string, fields: Fields, ...faults: [string, ...string[]]): void {
      row(`refuses ${name}`, fields, (answer, context) => {
        expect(answer.faults, context).toEqual([...new Set(faults.map(full))].sort());
      });
    },
  };
}

function stepsOf(path: string): Path {
  return Array.from(path.matchAll(/\[(\d+)\]|\[([^\]]*)\]|([^.[]+)/g), ([, index, key, name]) =>
    index ? Number(index) : (key ?? name),
  );
}

/** Adds the objects and lists that lead to the field. An index replaces an item, or appends one. */
function withField(object, path: Path, value: unknown) {
  const result = copy(object);
  let parent = result;
  for (const [index, step] of path.slice(0, -1).entries()) {
    parent = parent[step] ??= typeof path[index + 1] === "number" ? [] : {};
  }
  return edited(result, [{ path, value }]);
}
