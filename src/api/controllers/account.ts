import { equal } from "../../kube/json.ts";
import type { KubeObject, ObjectHeader } from "../../kube/objects.ts";
import type { UserInfo } from "../../kube/request.ts";
import { accountUsername, withImpliedGroups } from "../access/users.ts";
import { type Sending, send } from "../client.ts";
import type { Cluster } from "../cluster.ts";
import { Refusal } from "../errors.ts";
import type { DeleteOptions } from "../write/delete-options.ts";

export const MANAGER = "kube-controller-manager";

/** Who a controller writes as: a ServiceAccount in kube-system, or a user. Admission sees that, as in a cluster. */
export class Account {
  readonly #cluster: Cluster;
  readonly #user: UserInfo;

  constructor(cluster: Cluster, user: string | UserInfo) {
    this.#cluster = cluster;
    this.#user = withImpliedGroups(
      typeof user === "string" ? { username: accountUsername("kube-system", user) } : user,
    );
  }

  send(to: ObjectHeader, sending: Omit<Sending, "user" | "manager"> & { manager?: string }): Promise<KubeObject> {
    return send(this.#cluster, to, { user: this.#user, manager: MANAGER, ...sending });
  }

  create<T extends ObjectHeader>(object: T): Promise<KubeObject> {
    return this.send(object, { verb: "create", body: object });
  }

  /** A merge patch. It is refused if the object has changed since it was read. */
  patch(object: ObjectHeader, patch: { metadata?: object; spec?: object }): Promise<KubeObject> {
    const metadata = { ...patch.metadata, resourceVersion: object.metadata.resourceVersion };
    return this.send(object, { verb: "patch", body: { ...patch, metadata } });
  }

  async setStatus(object: ObjectHeader & { status?: unknown }, status: unknown): Promise<void> {
    if (equal(status, object.status)) return;
    await this.send(object, { verb: "update", subresource: "status", body: { ...object, status } });
  }

  removeFinalizer(object: ObjectHeader, finalizer: string): Promise<KubeObject> {
    const finalizers = object.metadata.finalizers?.filter((each) => each !== finalizer);
    return this.patch(object, { metadata: { finalizers } });
  }

  /** It spares a newer object of the same name, and does not mind if there is none. */
  async delete(object: ObjectHeader, options: DeleteOptions = { propagationPolicy: "Background" }): Promise<void> {
    const body = { ...options, preconditions: { uid: object.metadata.uid } };
    await this.send(object, { verb: "delete", body }).catch((error: unknown) => {
      if (!(error instanceof Refusal && error.status.reason === "NotFound")) throw error;
    });
  }
}
