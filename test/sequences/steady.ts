// An answer without what differs between two runs on one server, and without the server's prose.
import { isObject } from "../../src/kube/json.ts";
import { warningsIn } from "../differential/server.ts";
import { warnedFields } from "../differential/warnings.ts";

/** Every time in a seed is earlier, so a later one came from a clock. */
const CLOCKS_START = Date.parse("2025-01-01");
const UID = /[\da-f]{8}-(?:[\da-f]{4}-){3}[\da-f]{12}/g;
const AGE = /\b\d+[smhdy](\d+[smhd])?\b/g;
const PROSE = ["description", "message"];

/** Uids and versions are numbered as they first appear, so the two sides must agree on which are the same. */
export function createSteadier(names: string[]) {
  const numbering = (label: string) => {
    const numbers = new Map<string, number>();
    return (text: string) => `${label} ${numbers.get(text) ?? numbers.set(text, numbers.size + 1).size}`;
  };
  const [uidOf, versionOf] = [numbering("uid"), numbering("version")];
  const isOurs = ({ metadata }) => names.includes(metadata.name);

  function steady(value, key = "") {
    if (Array.isArray(value)) return value.map((item) => steady(item, key));
    if (isObject(value)) {
      const entries = Object.keys(value)
        .sort()
        .filter((name) => !PROSE.includes(name) || !("type" in value));
      const object = Object.fromEntries(entries.map((name) => [name.replace(UID, uidOf), steady(value[name], name)]));
      // The order of managers, and of owners within one, follows the clock and the uids.
      object.managedFields?.sort((a, b) => managerOf(a).localeCompare(managerOf(b)));
      return object;
    }
    if (/^(nodePort|healthCheckNodePort)$/.test(key)) return "a port";
    if (typeof value !== "string") return value;
    // The two servers give their admin different uids.
    if (key === "uid" && (value === "admin" || value === "1")) return "the admin's";
    if (key === "resourceVersion") return versionOf(value);
    if (/^\d{4}-\d\d-\d\dT/.test(value) && Date.parse(value) > CLOCKS_START) return "now";
    const text = value.replace(UID, uidOf).replace(/^10\.96\.\d+\.\d+$/, "an address");
    return key === "cells" ? text.replace(AGE, "an age").replace(/:3\d{4}\//g, ":a port/") : text;
  }

  function steadyBody(body) {
    if (body.kind === "Status") {
      const causes = body.code === 400 ? [] : (body.details?.causes ?? []);
      const fields = causes
        .filter(({ field }) => field && field !== "<nil>")
        .map(({ field, reason }) => `${field.replace(UID, uidOf)} ${reason}`);
      return { status: body.status, reason: body.reason, fields: [...new Set(fields)].sort() };
    }
    const { items, rows, metadata } = body;
    if (!items && body.kind !== "Table") return steady(body);
    const page = { continues: Boolean(metadata.continue), remaining: metadata.remainingItemCount };
    return steady({
      ...body,
      metadata: page,
      items: items?.filter(isOurs),
      rows: rows?.filter(({ object }) => isOurs(object)),
    });
  }

  return {
    answer: ({ status, headers, body }) => ({
      code: status,
      body: steadyBody(body),
      warnings: status < 300 ? warnedFields(warningsIn(headers.warning ?? "")) : [],
    }),
    events: (events) => ({ events: steady(events.filter(({ object }) => isOurs(object))) }),
  };
}

const managerOf = ({ manager, operation, apiVersion, subresource }) =>
  [manager, operation, apiVersion, subresource].join();
