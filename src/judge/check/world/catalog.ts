import type { JsonObject } from "../../../kube/json.ts";
import { type KubeObject, kindNameOf, parseKindName } from "../../../kube/objects.ts";
import { catalogPathOf, definitionFrom } from "../../repository/catalog-schema.ts";

/** Gives the JSON Schema at a path such as `cert-manager.io/certificate_v1.json`, if it has one. */
export type Catalog = (path: string) => Promise<JsonObject | undefined>;

/** The CRDs that catalogues have given so far. Each version of a kind is asked for once. */
export class CatalogDefinitions {
  readonly #catalogs: readonly Catalog[];
  readonly #asked = new Set<string>();
  readonly #byKind = new Map<string, { definition: KubeObject; schemas: Map<string, JsonObject> }>();

  /** The first catalogue that has a schema wins. */
  constructor(catalogs: readonly Catalog[]) {
    this.#catalogs = catalogs;
  }

  all(): KubeObject[] {
    return Array.from(this.#byKind.values(), ({ definition }) => definition);
  }

  /** Whether any version of the object's kind came from here. */
  has(object: KubeObject): boolean {
    const { group, kind } = parseKindName(kindNameOf(object));
    return this.#byKind.has(`${group}/${kind}`);
  }

  /** Whether that added anything. */
  async lookUp(object: KubeObject): Promise<boolean> {
    const name = parseKindName(kindNameOf(object));
    const path = catalogPathOf(name);
    // A file's name does not tell the case of its kind, but no kind starts with a small letter.
    if (!path || !/^[A-Z]/.test(name.kind) || this.#asked.has(path)) return false;
    this.#asked.add(path);
    for (const catalog of this.#catalogs) {
      const schema = await catalog(path);
      if (!schema) continue;
      const key = `${name.group}/${name.kind}`;
      const schemas = new Map(this.#byKind.get(key)?.schemas).set(name.version, schema);
      this.#byKind.set(key, { definition: definitionFrom(name.group, name.kind, schemas), schemas });
      return true;
    }
    return false;
  }

  /** Forgets a CRD that cannot be loaded. */
  drop(definition: object): boolean {
    const [key] = [...this.#byKind].find(([, each]) => each.definition === definition) ?? [];
    return key !== undefined && this.#byKind.delete(key);
  }
}
