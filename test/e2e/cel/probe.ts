import { CelError, COST_BUDGET, CompileError, Evaluation, PolicyCompiler } from "../../../src/cel/index.ts";
import { SPEC } from "../../cel/pools.ts";
import type { ApiServer } from "../../support/api-server.ts";
import { definitionOf, OPEN, widget } from "../../support/definitions.ts";
import { until } from "../../support/processes.ts";

type Server = Pick<ApiServer, "request">;

const POLICIES = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies";
const BINDINGS = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings";
const COST_LIMIT = 1_000_000;
const BATCH_SIZE = 100;
const ERROR = "an error";

/** Functions that a 1.34 server runs in a stored policy, but does not yet take in a new one. */
export const TOO_NEW = /\.(?:range|slice|reverse|distinct|flatten|sort|sortBy)\(/;

export const PROBE_CRD = definitionOf(OPEN);

/**
 * A denial's message carries the expression's value. Two strings in the object raise the cost to just the limit,
 * and then one past it: that shows the server's cost to the unit.
 */
function messageExpression(expression: string, index: number): string {
  const padding = "object.coarse.contains(object.coarse) && object.fine.startsWith('')";
  return `object.index == ${index} && ${padding} ? strings.quote('%s'.format([dyn(${expression}\n)])) : ''`;
}

function probe(batch: string, index: number, padding?: number) {
  const [coarse, fine] = padding === undefined ? ["", ""] : ["x".repeat(9990), "x".repeat(10 * padding)];
  const metadata = { name: "probe", labels: { batch } };
  return widget({ metadata, index, coarse, fine, spec: SPEC });
}

function policy(name: string, messages: (string | undefined)[]) {
  const resourceRules = [
    { apiGroups: ["example.com"], apiVersions: ["v1"], operations: ["CREATE"], resources: ["widgets"] },
  ];
  const validations = messages.map((messageExpression, index) => ({
    expression: `object.index != ${index}`,
    message: ERROR,
    messageExpression,
  }));
  return {
    metadata: { name },
    spec: { matchConstraints: { resourceRules, objectSelector: { matchLabels: { batch: name } } }, validations },
  };
}

/** Runs each expression here and on the server. Lists those whose compiling, value or cost differs. */
export async function disagreements(server: Server, expressions: string[]): Promise<string[]> {
  const batches = Array.from({ length: Math.ceil(expressions.length / BATCH_SIZE) }, (_, index) =>
    compareBatch(server, expressions.slice(index * BATCH_SIZE, (index + 1) * BATCH_SIZE)),
  );
  return (await Promise.all(batches)).flat();
}

async function compareBatch(server: Server, expressions: string[]): Promise<string[]> {
  const name = `batch-${crypto.randomUUID()}`;
  const messages = expressions.map(messageExpression);
  const trial = await server.request("POST", `${POLICIES}?dryRun=All`, policy(name, messages));
  const refusal = (index: number) =>
    trial.body.details?.causes.find(({ field }) => field === `spec.validations[${index}].messageExpression`)?.message;
  const accepted = messages.map((message, index) => (refusal(index) ? undefined : message));
  await server.request("POST", POLICIES, policy(name, accepted));
  await server.request("POST", BINDINGS, {
    metadata: { name },
    spec: { policyName: name, validationActions: ["Deny"] },
  });

  async function ask(index: number, padding?: number): Promise<string | undefined> {
    const { body } = await server.request(
      "POST",
      "/apis/example.com/v1/namespaces/default/widgets?dryRun=All",
      probe(name, index, padding),
    );
    return body.message?.split("denied request: ")[1];
  }
  await until("the policy", () => ask(0));

  async function difference(index: number): Promise<string | undefined> {
    const program = compiled(messages[index]);
    if (program instanceof CompileError) return refusal(index) ? undefined : `only we refuse it: ${program.message}`;
    if (refusal(index)) {
      return `only the server refuses it: ${refusal(index).split("compilation failed").at(-1).slice(0, 200)}`;
    }

    const evaluation = new Evaluation({ object: probe(name, index) });
    const value = evaluation.evaluate(program);
    const theirs = await ask(index);
    if (value instanceof CelError) {
      return theirs === ERROR ? undefined : `we say ${value.message}, the server ${theirs}`;
    }
    if (theirs !== value) return `we say ${value}, the server ${theirs}`;

    const room = COST_LIMIT - 999 ** 2 - (COST_BUDGET - evaluation.remaining);
    // Costs go by UTF-16 units here, and by code points there.
    if (room < 0 || /[\ud800-\udfff]/.test(expressions[index])) return undefined;
    if ((await ask(index, room)) !== value) return "it costs more on the server";
    return (await ask(index, room + 1)) === value ? "it costs less on the server" : undefined;
  }

  const found: string[] = [];
  for (const [index, expression] of expressions.entries()) {
    const problem = await difference(index);
    if (problem) found.push(`${expression}: ${problem}`);
  }
  await server.request("DELETE", `${BINDINGS}/${name}`);
  await server.request("DELETE", `${POLICIES}/${name}`);
  return found;
}

function compiled(source: string) {
  try {
    return new PolicyCompiler({ hasParams: false }).compile(source, "message");
  } catch (error) {
    if (error instanceof CompileError) return error;
    throw error;
  }
}
