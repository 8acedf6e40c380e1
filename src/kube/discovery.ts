/** What Postern reads of `/apis`. */
export interface APIGroupList {
  readonly groups: readonly {
    readonly name: string;
    readonly versions: readonly GroupVersion[];
    readonly preferredVersion?: GroupVersion;
  }[];
}

interface GroupVersion {
  readonly groupVersion: string;
  readonly version: string;
}

/** What Postern reads of `/apis/GROUP/VERSION`. */
export interface APIResourceList {
  readonly resources: readonly {
    readonly name: string;
    readonly kind: string;
    readonly namespaced: boolean;
    readonly verbs: readonly string[];
  }[];
}
