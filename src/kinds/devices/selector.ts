import { compile } from "../../cel/compile.ts";
import { BASE_LIBRARIES } from "../../cel/libraries/base.ts";
import { bindingLibrary } from "../../cel/libraries/extensions/bindings.ts";
import { BOOL, DYN, named, objectType, STRING, type Type } from "../../cel/types.ts";
import type { FieldErrors } from "../../kube/field-errors.ts";
import type { Gates } from "../../release/gates.ts";
import { checkCompiles } from "../checks/expressions.ts";
import { byteLength } from "../checks/values.ts";
import type { DeviceSelector } from "./types.ts";

const LIBRARIES = BASE_LIBRARIES.with({ bindings: bindingLibrary });
const MAX_EXPRESSION_BYTES = 10 * 1024;

export function checkSelector({ cel }: DeviceSelector, gates: Gates, errors: FieldErrors): void {
  if (!cel) errors.required("cel");
  else if (byteLength(cel.expression) > MAX_EXPRESSION_BYTES) errors.tooLong("cel.expression", MAX_EXPRESSION_BYTES);
  else {
    const declared = new Map([["device", deviceType(gates)]]);
    checkCompiles("cel.expression", () => compile(cel.expression, { libraries: LIBRARIES, declared }, [BOOL]), errors);
  }
}

function deviceType(gates: Gates): Type {
  const byDomainAndName = (value: Type): Type => named("map", STRING, named("map", STRING, value));
  return objectType("Device", {
    driver: STRING,
    ...(gates.DRAConsumableCapacity && { allowMultipleAllocations: BOOL }),
    attributes: byDomainAndName(DYN),
    capacity: byDomainAndName(named("Quantity")),
  });
}
