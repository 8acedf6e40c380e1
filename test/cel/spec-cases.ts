import { tests } from "@bufbuild/cel-spec/testdata/conformance.js";
import { check } from "../../src/cel/check/checker.ts";
import { ExpressionFault } from "../../src/cel/compile-error.ts";
import { CelError, Evaluation, typeName, type Value } from "../../src/cel/index.ts";
import { BASE_LIBRARIES } from "../../src/cel/libraries/base.ts";
import { bindingLibrary } from "../../src/cel/libraries/extensions/bindings.ts";
import { encoderLibrary } from "../../src/cel/libraries/extensions/encoders.ts";
import { mathLibrary } from "../../src/cel/libraries/extensions/math.ts";
import { plan } from "../../src/cel/plan/planner.ts";
import { parse } from "../../src/cel/syntax/parser.ts";
import { DYN, TYPE_NAMES } from "../../src/cel/types.ts";
import { Bytes } from "../../src/cel/values/bytes.ts";
import { isMap, KeyedMap, mapGet, mapKeys } from "../../src/cel/values/maps.ts";
import { double, narrow, numeric, Uint } from "../../src/cel/values/numbers.ts";
import { isList, TypeValue } from "../../src/cel/values/value.ts";

/** Every case of CEL's conformance suite, with an `id` such as `basic/functions/binop`. */
export const CASES: any[] = tests.suites.flatMap((file) =>
  (file.suites ?? []).flatMap((section) =>
    (section.tests ?? []).map(({ original }) => ({ ...original, id: `${file.name}/${section.name}/${original.name}` })),
  ),
);

/** Extensions that only Kyverno's policies have. */
const WITH_EXTENSIONS = ["bindings_ext/", "encoders_ext/", "math_ext/"];
const EXTENDED = BASE_LIBRARIES.with({ bindingLibrary, encoderLibrary, mathLibrary });

const READERS = {
  nullValue: () => null,
  boolValue: (value) => value,
  stringValue: (value) => value,
  int64Value: (value) => narrow(BigInt(value)),
  uint64Value: (value) => new Uint(BigInt(value)),
  doubleValue: (value) => double(Number(value)),
  bytesValue: (value) => new Bytes(atob(value)),
  typeValue: (name) => new TypeValue(TYPE_NAMES.get(name) ?? name),
  listValue: ({ values = [] }) => values.map(read),
  mapValue({ entries = [] }) {
    const map = new KeyedMap();
    for (const { key, value } of entries) map.set(read(key), read(value));
    return map;
  },
};

function read(written: object): Value {
  const [[kind, value]] = Object.entries(written);
  return READERS[kind](value);
}

/** A form that tells 1 from 1u and 1.0, which CEL's own equality does not. */
function exactly(value: Value): unknown {
  if (value instanceof CelError) return "an error";
  if (isList(value)) return value.map(exactly);
  if (isMap(value)) return new Map(mapKeys(value).map((key) => [exactly(key), exactly(mapGet(value, key)!)]));
  return [typeName(value), numeric(value) ?? value];
}

export function expected({ value, evalError, anyEvalErrors, typedResult }: any): unknown {
  return evalError || anyEvalErrors ? "an error" : exactly(read(value ?? typedResult?.result ?? { boolValue: true }));
}

/** Kubernetes refuses a literal of mixed types. Such a case still runs here, as dyn() can build the same value. */
export function actual({ id, expr, disableCheck, bindings = {} }: any): unknown {
  const values = Object.fromEntries(Object.entries<any>(bindings).map(([name, { value }]) => [name, read(value)]));
  const environment = {
    libraries: WITH_EXTENSIONS.some((name) => id.startsWith(name)) ? EXTENDED : BASE_LIBRARIES,
    declared: new Map(Object.keys(values).map((name) => [name, DYN])),
  };
  try {
    const { faults, tree, ...checked } = check(parse(expr), environment);
    const fault = faults.find(({ problem }) => !problem.includes("the items of a literal need one type"));
    if (fault && !disableCheck) throw fault;
    return exactly(new Evaluation(values).evaluate({ ...checked, source: expr, closure: plan(tree, environment) }));
  } catch (error) {
    if (error instanceof ExpressionFault) return "an error";
    throw error;
  }
}
