import type { KubeObject } from "../../kube/objects.ts";
import type { UserInfo } from "../../kube/request.ts";
import type { Pipeline } from "../../pipeline/pipeline.ts";
import type { Judgement, Write } from "../judgement.ts";
import type { Manifest } from "../manifests/manifest.ts";
import { judgeLocally, judgeWithoutSchema, lacksDefinition } from "./local.ts";
import { asUpdate, identityKey } from "./update.ts";
import type { World } from "./world.ts";

export interface CheckSettings {
  /** For objects that name none. */
  readonly namespace: string;
  readonly userInfo: UserInfo;
  readonly ignoresMissingSchemas: boolean;
  readonly oldObjects: readonly KubeObject[];
  /** Asks a cluster, instead of standing in for one. */
  readonly remotely?: (write: Write) => Promise<Judgement>;
}

/** Judges manifests as the writes that kubectl would make of them. */
export class Checker {
  /** How many objects were denied only for want of their CRD. */
  withoutDefinition = 0;
  readonly #pipeline: Pipeline;
  readonly #world: World;
  readonly #settings: CheckSettings;
  readonly #old: Map<string, KubeObject>;

  constructor(pipeline: Pipeline, world: World, settings: CheckSettings) {
    this.#pipeline = pipeline;
    this.#world = world;
    this.#settings = settings;
    const named = settings.oldObjects.filter(({ metadata }) => metadata?.name);
    this.#old = new Map(named.map((object) => [identityKey(this.#writeOf(object)), object]));
  }

  async judge(manifest: Manifest): Promise<Judgement> {
    const judgement = await this.#judge(this.#writeOf(manifest.object));
    const unusable = judgement.verdict === "admitted" && this.#world.faultOf(manifest);
    if (!unusable) return judgement;
    const { field, message } = unusable;
    const by = { type: "server", name: "rules" } as const;
    // Such as a policy that needs an authorizer: no field is wrong, and a cluster would take it.
    if (!field) {
      return {
        ...judgement,
        warnings: [...judgement.warnings, { by, message: `not applied to the other inputs: ${message}` }],
      };
    }
    // The error's message starts with the object and the field, which the report gives by itself.
    const problem = message.slice(message.indexOf(`: ${field}: `) + field.length + 4);
    return { ...judgement, verdict: "denied", faults: [{ by, field, message: problem }] };
  }

  async #judge(creation: Write): Promise<Judgement> {
    const { remotely, ignoresMissingSchemas } = this.#settings;
    const old = this.#old.size > 0 ? this.#old.get(identityKey(creation)) : undefined;
    const write = old ? await asUpdate(this.#pipeline, creation, old) : creation;
    const judgement = await (remotely ? remotely(write) : judgeLocally(this.#pipeline, write));
    if (judgement.faults[0]?.by.name !== "schema" || !lacksDefinition(this.#pipeline, write.object)) return judgement;
    if (ignoresMissingSchemas) return judgeWithoutSchema(this.#pipeline, write);
    if (!remotely) this.withoutDefinition++;
    return judgement;
  }

  #writeOf(written: KubeObject): Write {
    const { apiVersion, kind, metadata } = written;
    // kubectl drops the resourceVersion of an object that was exported from a cluster.
    const object = metadata?.resourceVersion
      ? { ...written, metadata: { ...metadata, resourceVersion: undefined } }
      : written;
    const own = typeof metadata?.namespace === "string" ? metadata.namespace : "";
    const schema = this.#pipeline.environment.schemas.find(apiVersion, kind);
    const namespace = schema ? (schema.namespaced ? own || this.#settings.namespace : "") : own;
    return { object, namespace, userInfo: this.#settings.userInfo };
  }
}
