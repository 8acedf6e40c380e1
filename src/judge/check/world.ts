import { type AdmissionOptions, createAdmission } from "../../admission.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../kube/objects.ts";
import { type Notice, ResourceError } from "../../kube/resource-error.ts";
import { isDefinition } from "../../pipeline/load/resources.ts";
import { stored } from "../../pipeline/load/stored-resource.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import { isPolicyResource } from "../../plugins/engines.ts";
import { placeOf } from "../manifests/locate.ts";
import type { Input, Manifest } from "../manifests/manifest.ts";
import { readManifests } from "../manifests/read.ts";
import { type Place, RuleBook } from "../results/rules.ts";

const RULE_KINDS = ["CustomResourceDefinition", "AdmissionPolicy"];

/** The cluster that the inputs are judged in: the project's resources, and those inputs that bear on the others. */
export class World {
  /** About the project's own resources. An input's faults are reported when it is judged. */
  notices: Notice[] = [];
  readonly #options: AdmissionOptions;
  readonly #namespace: string;
  readonly #place: Place;
  readonly #adopted = new Map<KubeObject, Manifest>();
  readonly #unusable = new Map<string, ResourceError>();

  constructor(options: AdmissionOptions, namespace: string, place: Place) {
    this.#place = place;
    this.#options = options;
    this.#namespace = namespace;
  }

  /** Rules come first, as they say which other kinds are looked up. No other object is kept. */
  async load(inputs: readonly Input[]): Promise<Pipeline> {
    for (const manifest of named(inputs, RULE_KINDS)) {
      if (isRule(manifest.object)) this.#adopted.set(manifest.object, manifest);
    }
    const pipeline = await this.#load();

    const steps = [...pipeline.admit.mutate.steps, ...pipeline.admit.validate.steps];
    const reads = ["v1/Namespace", ...steps.flatMap(({ plugin }) => plugin.reads ?? [])];
    // A real cluster refuses a Pod whose account it lacks.
    if (this.#options.cluster) reads.push("v1/ServiceAccount");
    const kinds = [...new Set(reads.map((read) => parseKindName(typeof read === "string" ? read : read.kind).kind))];
    const before = this.#adopted.size;
    for (const manifest of named(inputs, kinds)) {
      if (!kinds.includes(manifest.object.kind) || isRule(manifest.object)) continue;
      const object = inNamespace(manifest.object, pipeline, this.#namespace);
      if (canBeStored(object, pipeline)) this.#adopted.set(object, manifest);
    }
    return this.#adopted.size === before ? pipeline : this.#load();
  }

  /** Why an input could not be loaded as a CRD or a policy, if so. */
  faultOf(manifest: Manifest): ResourceError | undefined {
    return this.#unusable.size > 0 ? this.#unusable.get(keyOf(manifest)) : undefined;
  }

  /** The inputs that bear on the others. */
  adopted(): KubeObject[] {
    return [...this.#adopted.keys()];
  }

  ruleBook({ environment }: Pipeline): RuleBook {
    return new RuleBook(environment.kubernetesVersion, this.#resources(), (resource, field) => {
      const manifest = this.#adopted.get(resource);
      return manifest ? placeOf(manifest, field) : this.#place(resource, field);
    });
  }

  /** As after `kubectl apply`, an input replaces its namesake, but it cannot replace a policy that is to judge it. */
  #resources(): KubeObject[] {
    const own = (this.#options.resources ?? []) as KubeObject[];
    return [...own.filter((each) => !isPolicyResource(each)), ...this.adopted(), ...own.filter(isPolicyResource)];
  }

  async #load(): Promise<Pipeline> {
    for (;;) {
      this.notices = [];
      try {
        const admission = await createAdmission({
          ...this.#options,
          resources: this.#resources(),
          observe: (event) => {
            if (event.type === "notice" && !this.#adopted.has(event.resource as KubeObject)) this.notices.push(event);
          },
        });
        return admission.loaded();
      } catch (error) {
        const manifest = error instanceof ResourceError && this.#adopted.get(error.resource as KubeObject);
        if (!manifest) throw error;
        this.#adopted.delete(error.resource as KubeObject);
        this.#unusable.set(keyOf(manifest), error);
      }
    }
  }
}

/** The objects that have a name, from the documents that mention one of `kinds`. The rest are not parsed. */
function* named(inputs: readonly Input[], kinds: readonly string[]): Generator<Manifest> {
  const mention = new RegExp(`\\bkind["']?\\s*:\\s*(?:[&!]\\S+\\s+)?(?:\\*|["']?\\w*(?:${kinds.join("|")}))`);
  for (const input of inputs) {
    for (const entry of readManifests(input, (text) => mention.test(text))) {
      if (entry.type === "manifest" && typeof entry.object.metadata?.name === "string") yield entry;
    }
  }
}

function isRule(object: KubeObject): boolean {
  return isDefinition(object) || isPolicyResource(object);
}

function inNamespace(object: KubeObject, { environment }: Pipeline, namespace: string): KubeObject {
  const isPlaced =
    object.metadata.namespace || environment.schemas.find(object.apiVersion, object.kind)?.namespaced === false;
  return isPlaced ? object : { ...object, metadata: { ...object.metadata, namespace } };
}

function canBeStored(object: KubeObject, { environment, server }: Pipeline): boolean {
  try {
    stored(object, environment.schemas, server, []);
    return true;
  } catch (error) {
    if (error instanceof ResourceError) return false;
    throw error;
  }
}

function keyOf({ file, document, path, object }: Manifest): string {
  return JSON.stringify([file, document.line, path, kindNameOf(object), object.metadata?.name]);
}
