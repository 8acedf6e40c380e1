import { type Admission, type AdmissionOptions, createAdmission } from "../../../admission.ts";
import { layered } from "../../../cluster/fixed.ts";
import { type KubeObject, parseKindName } from "../../../kube/objects.ts";
import type { Notice, ResourceError } from "../../../kube/resource-error.ts";
import { isPolicyResource } from "../../../plugins/engines.ts";
import type { KindSchema, Schemas } from "../../../schema/schemas.ts";
import type { Venue } from "../../judgement.ts";
import { placeOf } from "../../manifests/locate.ts";
import { search, type Unit } from "../../repository/unit.ts";
import { type PlaceOfResource, RuleBook } from "../../results/rules.ts";
import type { Shelf } from "../../shelf.ts";
import { CLASS_KINDS } from "../classes.ts";
import { namespaceOf } from "../identity.ts";
import { lacksDefinition } from "../missing-schema.ts";
import { type Catalog, CatalogDefinitions } from "./catalog.ts";
import { InputRules, isRule } from "./input-rules.ts";
import { Stock } from "./stock.ts";

export interface WorldSettings {
  /** The project's own resources, plugins and the rest. */
  readonly options: AdmissionOptions;
  /** For objects that name none, where their unit names none either. */
  readonly namespace: string;
  readonly shelf: Shelf;
  readonly catalogs?: readonly Catalog[];
  readonly placeOfResource?: PlaceOfResource;
  /** Told what is amiss with the project's resources. An input's faults are reported when it is judged. */
  notify(notice: Notice): void;
}

/** The cluster that the inputs are judged in: the project's resources, and those inputs that bear on the others. */
export class World {
  readonly inputRules: InputRules;
  readonly stock: Stock;
  readonly #settings: WorldSettings;
  readonly #catalog: CatalogDefinitions;
  #admission!: Admission;
  #rules!: RuleBook;

  private constructor(units: readonly Unit[], settings: WorldSettings) {
    this.inputRules = new InputRules(units);
    this.#settings = settings;
    this.#catalog = new CatalogDefinitions(settings.catalogs ?? []);
    this.stock = new Stock(settings.shelf, () => this.#admission.loaded());
  }

  /** Rules come first, as they say which other kinds are looked up. */
  static async of(units: readonly Unit[], settings: WorldSettings): Promise<World> {
    const world = new World(units, settings);
    await world.#load();
    await world.#gatherStock(units);
    return world;
  }

  get rules(): RuleBook {
    return this.#rules;
  }

  get schemas(): Schemas {
    return this.#admission.loaded().environment.schemas;
  }

  /** Everything applies to every unit. Of two things with one name, the nearer one does. */
  async enter(unit: Unit): Promise<() => Venue> {
    if (this.inputRules.chooseFor(unit)) await this.#load();
    const own = this.stock.readerFor(unit);
    return () => ({ admission: this.#admission, reader: layered(own, this.#admission.loaded().reader) });
  }

  namespaceOf(object: KubeObject, unit: Unit): string {
    return namespaceOf(object, unit.namespace ?? this.#settings.namespace, this.schemas);
  }

  /** Asks the catalogues for the object's kind, if no CRD defines it. */
  async define(object: KubeObject): Promise<void> {
    if (!this.#settings.catalogs?.length || this.schemas.find(object.apiVersion, object.kind)) return;
    const isUndefined = this.#catalog.has(object) || lacksDefinition(this.schemas, object);
    if (isUndefined && (await this.#catalog.lookUp(object))) await this.#load();
  }

  /** The schema of the object's kind, if a catalogue gave it. */
  catalogSchemaOf(object: KubeObject): KindSchema | undefined {
    return this.#catalog.has(object) ? this.schemas.find(object.apiVersion, object.kind) : undefined;
  }

  async #gatherStock(units: readonly Unit[]): Promise<void> {
    const { admit } = this.#admission.loaded();
    const reads = [...admit.mutate.steps, ...admit.validate.steps].flatMap(({ plugin }) => plugin.reads ?? []);
    // A real cluster refuses a Pod whose account it lacks.
    if (this.#settings.options.cluster) reads.push("v1/ServiceAccount");
    const names = [
      "v1/Namespace",
      ...CLASS_KINDS,
      ...reads.map((read) => (typeof read === "string" ? read : read.kind)),
    ];
    const kinds = new Set(names.map((name) => parseKindName(name).kind));
    for (const unit of units) {
      for (const { object } of search(unit.parts, kinds)) {
        if (!kinds.has(object.kind) || isRule(object)) continue;
        const isPlaced = object.metadata.namespace || this.schemas.find(object.apiVersion, object.kind);
        await this.stock.add(unit, object, isPlaced ? this.namespaceOf(object, unit) : "");
      }
    }
  }

  /** As after `kubectl apply`, an input replaces its namesake, but it cannot replace a policy that is to judge it. */
  #resources(): KubeObject[] {
    const own = (this.#settings.options.resources ?? []) as KubeObject[];
    return [
      ...this.#catalog.all(),
      ...own.filter((each) => !isPolicyResource(each)),
      ...this.inputRules.chosen(),
      ...own.filter(isPolicyResource),
    ];
  }

  async #load(): Promise<void> {
    const { options, notify, placeOfResource } = this.#settings;
    const resources = this.#resources();
    if (this.#admission === undefined) {
      let isLoading = true;
      this.#admission = await createAdmission({
        ...options,
        resources,
        skipUnusable: (error) => this.#setAside(error),
        observe: (event) => {
          if (isLoading && event.type === "notice" && !this.inputRules.manifestOf(event.resource)) notify(event);
        },
      });
      isLoading = false;
    } else await this.#admission.update(resources);
    const { kubernetesVersion } = this.#admission.loaded().environment;
    this.#rules = new RuleBook(kubernetesVersion, resources, options.plugins ?? [], (resource, field) => {
      const manifest = this.inputRules.manifestOf(resource);
      return manifest ? placeOf(manifest, field) : placeOfResource?.(resource, field);
    });
  }

  #setAside(error: ResourceError): boolean {
    if (!this.#catalog.drop(error.resource)) return this.inputRules.setAside(error);
    this.#settings.notify({ message: `--catalog: ${error.message}` });
    return true;
  }
}
