import type { Answer, Greeting, Question, Services } from "../protocol.ts";

const LIMIT_SECONDS = 10;

interface Started extends Greeting {
  readonly worker: Worker;
}

/** Asks the worker, one question at a time. One that overruns is ended, and the next question starts another. */
export class JudgeClient {
  #started: Promise<Started> | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  async releases(): Promise<readonly string[]> {
    return (await this.#start()).releases;
  }

  ask<Name extends keyof Services>(service: Name, ...args: Parameters<Services[Name]>): ReturnType<Services[Name]> {
    const answer = this.#queue.then(() => this.#send({ service, args }));
    this.#queue = answer.catch(() => {});
    return answer as ReturnType<Services[Name]>;
  }

  async #send(question: Question): Promise<unknown> {
    const { worker } = await this.#start();
    const answer = await new Promise<Answer>((resolve) => {
      const giveUp = (error: string): void => {
        clearTimeout(timer);
        worker.terminate();
        this.#started = undefined;
        resolve({ error });
      };
      const timer = setTimeout(giveUp, LIMIT_SECONDS * 1000, `judging was stopped after ${LIMIT_SECONDS} seconds`);
      worker.onerror = ({ message }) => giveUp(message);
      worker.onmessage = ({ data }: MessageEvent<Answer>) => {
        clearTimeout(timer);
        resolve(data);
      };
      worker.postMessage(question);
    });
    if ("error" in answer) throw new Error(answer.error);
    return answer.value;
  }

  /** The download does not count against the limit. */
  #start(): Promise<Started> {
    this.#started ??= new Promise((resolve, reject) => {
      const worker = new Worker("worker.js");
      worker.onmessage = ({ data }: MessageEvent<Greeting>) => resolve({ ...data, worker });
      worker.onerror = () => {
        this.#started = undefined;
        reject(new Error("worker.js could not be loaded"));
      };
    });
    return this.#started;
  }
}
