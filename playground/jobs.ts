// Runs jobs in a worker. Only the newest job matters, so older ones are dropped or stopped.

import { PACKED } from "inrect:wasm";
import type { Failure } from "./model.js";
import type { Jobs } from "./worker.js";

/** A job may run this long once a newer one waits. Starting a worker anew takes about as long. */
const PATIENCE_MS = 150;

const SOURCE = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

async function compile(): Promise<WebAssembly.Module> {
  const text = atob(PACKED);
  const packed = new Blob([new Uint8Array(text.length).map((_, index) => text.charCodeAt(index))]);
  const bytes = new Response(packed.stream().pipeThrough(new DecompressionStream("deflate-raw"))).arrayBuffer();
  return WebAssembly.compile(await bytes);
}

/** All workers share one compiled engine, so a new one starts at once. */
const ENGINE = compile();

interface Job {
  message: [keyof Jobs, unknown[]];
  resolve(value: never): void;
  reject(failure: Failure): void;
}

export class Runner {
  private worker?: Worker;
  private isReady = false;
  private running?: Job;
  private waiting?: Job;
  private timer?: number;

  /** Runs a job. If a newer job replaces it, its promise never settles. */
  run<Name extends keyof Jobs>(name: Name, ...args: Parameters<Jobs[Name]>): Promise<Awaited<ReturnType<Jobs[Name]>>> {
    return new Promise((resolve, reject) => {
      this.waiting = { message: [name, args], resolve, reject };
      if (this.running) this.timer ??= window.setTimeout(() => this.restart(), PATIENCE_MS);
      else if (this.worker) this.next();
      else this.restart();
    });
  }

  /** Stops the job that runs or waits. Its promise never settles. */
  cancel(): void {
    this.waiting = undefined;
    if (!this.running) return;
    this.worker?.terminate();
    clearTimeout(this.timer);
    [this.worker, this.running, this.timer] = [undefined, undefined, undefined];
  }

  private restart(): void {
    this.worker?.terminate();
    const worker = new Worker(SOURCE);
    [this.worker, this.isReady, this.running, this.timer] = [worker, false, undefined, undefined];
    const fail = ({ message }: Failure) =>
      (this.waiting ?? this.running)?.reject({ message: `this browser cannot run the search: ${message}` });
    worker.onerror = fail;
    worker.onmessage = ({ data: { value, error } }) => {
      if (worker !== this.worker) return;
      const job = this.waiting ? undefined : this.running;
      clearTimeout(this.timer);
      [this.isReady, this.running, this.timer] = [true, undefined, undefined];
      if (error) job?.reject(error);
      else job?.resolve(value as never);
      this.next();
    };
    ENGINE.then((module) => worker.postMessage(["start", [module]]), fail);
  }

  private next(): void {
    if (!this.isReady || !this.waiting) return;
    [this.running, this.waiting] = [this.waiting, undefined];
    this.worker?.postMessage(this.running.message);
  }
}
