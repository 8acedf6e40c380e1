import { CelError, type Evaluation } from "../../cel/index.ts";
import { overwrite } from "../../kube/json.ts";
import type { KubeObject } from "../../kube/objects.ts";
import type { MutateContext, Plugin } from "../../pipeline/plugin.ts";
import { evaluateAnnotations } from "../policy/parts/annotations.ts";
import type { Expressions } from "../policy/parts/expressions.ts";
import { describeFailure, ignore } from "../policy/parts/failures.ts";
import { compileMutations, type Latitude, type Mutation } from "../policy/parts/mutations.ts";
import { versioned } from "../policy/parts/request-view.ts";
import { autogen, type Generated, rewriteMutating } from "./autogen.ts";
import { type Hook, KyvernoPolicy, type Trial, type Verdict } from "./policy.ts";
import type { MutatingSpec } from "./spec.ts";

interface Body {
  readonly mutations: readonly Mutation[];
  readonly latitude: Latitude;
}

export class MutatingPolicy extends KyvernoPolicy<MutatingSpec, Body> {
  protected generate(spec: MutatingSpec): Generated<MutatingSpec>[] {
    return autogen(spec, rewriteMutating);
  }

  protected compileBody({ spec, templatePath }: Generated<MutatingSpec>, expressions: Expressions): Body {
    const latitude: Latitude = {
      initialisers: "unchecked",
      allowsRepeatedKeys: true,
      allowsAtomic: spec.evaluation.useServerSideApply,
      under: templatePath,
    };
    return { mutations: compileMutations(spec.mutations, expressions), latitude };
  }

  protected hooks(hook: Hook): Partial<Plugin> {
    return { reinvocationPolicy: this.spec.reinvocationPolicy, mutate: hook };
  }

  /** Each mutation sees the last one's result, and a variable keeps its first value. All take effect, or none. */
  protected judge({ variant, context, version }: Trial<Body>, evaluation: Evaluation): Verdict {
    const { mutations, latitude } = variant.body;
    const { request, schemas, isWebhook } = context as MutateContext;
    let object = context.object as KubeObject;
    for (const { program, field, apply } of mutations) {
      const result = evaluation.evaluate(program);
      if (result instanceof CelError) {
        return { conclusion: "error", message: describeFailure(program, result, context), field };
      }
      object = { ...object };
      try {
        apply(result, { object, request, schemas, isWebhook }, version, latitude);
      } catch (error) {
        return { conclusion: "error", message: context.errorText(error), field };
      }
      evaluation.bindings = { ...evaluation.bindings, object: versioned(object, request, version) };
    }
    const { values, failures } = evaluateAnnotations(variant.annotations, evaluation, context);
    if (failures.length > 0) return { conclusion: "error", message: failures[0] };
    return { conclusion: "pass", mutated: object, annotations: values };
  }

  protected act({ variant, context }: Trial<Body>, { mutated, message = "", field }: Verdict): void {
    if (mutated) overwrite(context.object, mutated);
    else if (this.spec.failurePolicy === "Ignore") ignore(context, message);
    else {
      const source = field ? variant.expressions.sourceAt(field) : undefined;
      context.report("error", message, { source, preamble: `Policy ${this.name} error: ` });
    }
  }
}
