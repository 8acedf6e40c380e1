import type { Server, Strategy } from "../../kinds/strategy.ts";
import { isEmptyAt } from "../../kube/field-errors.ts";
import { copy, type JsonObject } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import { decode } from "../../schema/decode/decode.ts";
import type { KindSchema } from "../../schema/schemas.ts";
import type { Settler } from "../hooks/run.ts";
import { checkMutation } from "../hooks/settle.ts";

export interface Kind {
  readonly schema: KindSchema;
  readonly strategy: Strategy;
}

/** Decodes and defaults what a mutator returns, as the API server does. */
export class Redecoder implements Settler {
  readonly isWebhook = false;
  isRewritten = false;
  readonly #server: Server;
  readonly #kind: Kind | undefined;
  readonly #sent: object | undefined;

  constructor(server: Server, kind: Kind | undefined, sent: object | undefined) {
    this.#server = server;
    this.#kind = kind;
    this.#sent = sent;
  }

  // The server writes the object out for a mutator, and that leaves the empty lists out.
  readonly isSentEmpty = (path: string): boolean => !this.isRewritten && isEmptyAt(this.#sent, path);

  settle(mutated: KubeObject, before: KubeObject): KubeObject {
    this.isRewritten = true;
    if (!this.#kind) return copy(mutated);
    const { object, typeErrors } = decode(this.#kind.schema, mutated as JsonObject);
    checkMutation(mutated, before, typeErrors);
    this.#kind.strategy.defaults?.(object, this.#server);
    return object;
  }
}
