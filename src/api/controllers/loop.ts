import type { KubeObject } from "../../kube/objects.ts";
import { messageOf } from "../../kube/status.ts";
import type { Cluster } from "../cluster.ts";
import type { Change } from "../storage/history.ts";
import type { Controller, Key } from "./controller.ts";

/** A plugin that undoes a controller's writes would keep it busy for ever. A rollout of 1,000 Pods takes 4,000 turns. */
const MOST_TURNS = 10_000;

export type Reporter = (object: KubeObject, message: string) => void;

interface Task {
  readonly id: string;
  readonly controller: Controller;
  readonly key: Key;
}

interface Failure {
  readonly task: Task;
  readonly problem: string;
  /** Of the storage, when the attempt began. */
  readonly version: number;
  isReported: boolean;
}

/** Runs the controllers, one task at a time and on no timer, so that the same calls always give the same cluster. */
export class Loop {
  readonly #cluster: Cluster;
  readonly #controllers: readonly Controller[];
  readonly #reporter: Reporter;
  readonly #queue = new Map<string, Task>();
  readonly #failures = new Map<string, Failure>();
  #running: Promise<void> | undefined;

  constructor(cluster: Cluster, controllers: readonly Controller[], reporter: Reporter) {
    this.#cluster = cluster;
    this.#controllers = controllers;
    this.#reporter = reporter;
  }

  follow(change: Change): void {
    for (const [index, controller] of this.#controllers.entries()) {
      for (const key of controller.affectedBy(change)) {
        const id = `${index}/${key.resource}/${key.namespace}/${key.name}`;
        this.#queue.set(id, { id, controller, key });
      }
    }
    if (this.#queue.size > 0 || this.#failures.size > 0) this.#start();
  }

  /** Resolves once there is nothing left to do, to a line for each thing that could not be done. */
  async settle(): Promise<string[]> {
    for (const [id, { task }] of this.#failures) this.#queue.set(id, task);
    this.#start();
    while (this.#running) await this.#running;
    return [...this.#failures.values()].map(describe);
  }

  #start(): void {
    this.#running ??= this.#run();
  }

  async #run(): Promise<void> {
    // It is started from within a write, which has to end first.
    await undefined;
    const turns = new Map<string, number>();
    while (!this.#cluster.isClosed) {
      for (const task of this.#queue.values()) {
        if (!this.#cluster.isClosed) await this.#attempt(task, turns);
      }
      if (this.#queueRetries()) continue;
      const unreported = [...this.#failures.values()].filter(({ isReported }) => !isReported);
      if (unreported.length === 0) break;
      for (const failure of unreported) await this.#report(failure);
    }
    this.#running = undefined;
  }

  /** Whatever was written since a failure, such as a label or a quota, may have removed its cause. */
  #queueRetries(): boolean {
    for (const [id, { task, version }] of this.#failures) {
      if (version < this.#cluster.storage.version) this.#queue.set(id, task);
    }
    return this.#queue.size > 0;
  }

  async #attempt(task: Task, turns: Map<string, number>): Promise<void> {
    const { id, controller, key } = task;
    const { version } = this.#cluster.storage;
    const turn = (turns.get(id) ?? 0) + 1;
    turns.set(id, turn);
    this.#queue.delete(id);
    try {
      const object = this.#find(key);
      if (turn > MOST_TURNS) throw new Error("it never settles: something keeps undoing the controller's writes");
      if (object) await controller.reconcile(object);
      this.#failures.delete(id);
    } catch (error) {
      const [problem, last] = [messageOf(error), this.#failures.get(id)];
      this.#failures.set(id, { task, problem, version, isReported: last?.problem === problem && last.isReported });
    }
  }

  async #report(failure: Failure): Promise<void> {
    const { controller, key } = failure.task;
    const object = this.#find(key);
    failure.isReported = true;
    if (!object) return;
    try {
      this.#reporter(object, describe(failure));
      await controller.report?.(object, failure.problem);
    } catch {
      // The report can be refused too. `settle` still tells of the problem.
    }
  }

  #find({ resource, namespace, name }: Key): KubeObject | undefined {
    return this.#cluster.storage.get(resource, namespace, name);
  }
}

function describe({ task: { key }, problem }: Failure): string {
  return `${key.resource} ${key.namespace ? `${key.namespace}/` : ""}${key.name}: ${problem}`;
}
