import { FieldWalk, type PathStep } from "../../kube/field-errors.ts";
import type { Write } from "../strategy.ts";

/** Warns of the fields of an object that is valid. */
export class Advice extends FieldWalk {
  readonly #write: Pick<Write<unknown>, "warn">;

  constructor(write: Pick<Write<unknown>, "warn">) {
    super();
    this.#write = write;
  }

  warn(step: PathStep, message: string): void {
    this.#write.warn(message, this.path(step));
  }
}
