/**
 * A set of fields, in the very form of `fieldsV1`, so that a write neither parses nor prints one. A key is a step:
 * `f:name`, `k:{"name":"web"}` or `v:"value"`. A node is in the set if it is empty or has the key ".".
 * Nodes are shared and never modified. The empty set is `undefined`.
 */
export type FieldSet = FieldNode | undefined;

export interface FieldNode {
  readonly [step: string]: FieldNode;
}

export const SELF = ".";
/** A member with none below it. */
export const LEAF: FieldNode = /* @__PURE__ */ Object.freeze({});

export function isLeaf(node: FieldNode): boolean {
  for (const _ in node) return false;
  return true;
}

export function isMember(node: FieldSet): boolean {
  return node !== undefined && (node[SELF] !== undefined || isLeaf(node));
}

/** Builds one node. */
export class NodeBuilder {
  readonly #isMember: boolean;
  #children: Record<string, FieldNode> | undefined;

  constructor(isMember: boolean) {
    this.#isMember = isMember;
  }

  add(step: string, child: FieldSet): void {
    if (!child) return;
    this.#children ??= this.#isMember ? { [SELF]: LEAF } : {};
    this.#children[step] = child;
  }

  build(): FieldSet {
    return this.#children ?? (this.#isMember ? LEAF : undefined);
  }
}

/** A node like `node`, with what `change` makes of each child. It is `node` itself if nothing differs. */
export function rebuild(
  node: FieldNode,
  staysMember: boolean,
  change: (child: FieldNode, step: string) => FieldSet,
): FieldSet {
  const result = new NodeBuilder(staysMember);
  let isSame = staysMember === isMember(node);
  for (const step in node) {
    if (step === SELF) continue;
    const child = change(node[step] as FieldNode, step);
    isSame &&= child === node[step];
    result.add(step, child);
  }
  return isSame ? node : result.build();
}

export function union(a: FieldSet, b: FieldSet): FieldSet {
  if (!a || !b || a === b) return a ?? b;
  const result = new NodeBuilder(isMember(a) || isMember(b));
  for (const step in a) if (step !== SELF) result.add(step, union(a[step], b[step]));
  for (const step in b) if (step !== SELF && !a[step]) result.add(step, b[step]);
  return result.build();
}

/** It takes time in proportion to `a`. */
export function intersection(a: FieldSet, b: FieldSet): FieldSet {
  return a && b && rebuild(a, isMember(a) && isMember(b), (child, step) => intersection(child, b[step]));
}

export function difference(a: FieldSet, b: FieldSet): FieldSet {
  if (!a || !b) return a;
  return rebuild(a, isMember(a) && !isMember(b), (child, step) => difference(child, b[step]));
}

/** The set of some fields, each given as a run of names such as `metadata.labels`. */
export function setOf(...paths: string[]): FieldSet {
  const single = (path: string): FieldSet =>
    path.split(".").reduceRight<FieldNode>((below, name) => ({ [`f:${name}`]: below }), LEAF);
  return paths.map(single).reduce(union, undefined);
}
