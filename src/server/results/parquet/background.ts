/** Work that outlives the request which asked for it. Each key runs once at a time, and `stop` ends it all. */
export class Background {
  private readonly running = new Map<string, { done: Promise<unknown>; startedMs: number }>();
  private readonly stopping = new AbortController();

  get isStopping(): boolean {
    return this.stopping.signal.aborted;
  }

  /** Joins the work if it is under way. */
  run<Result>(key: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    let task = this.running.get(key);
    if (!task) {
      const { signal } = this.stopping;
      const done = Promise.resolve()
        .then(() => (signal.throwIfAborted(), work(signal)))
        .finally(() => this.running.delete(key));
      done.catch(() => undefined);
      this.running.set(key, (task = { done, startedMs: Date.now() }));
    }
    return task.done as Promise<Result>;
  }

  /** As `run`, but undefined once the work has been going for `patienceMs`. It goes on, for whoever asks next. */
  async attempt<Result>(
    key: string,
    patienceMs: number,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result | undefined> {
    const done = this.run(key, work);
    const leftMs = (this.running.get(key)?.startedMs ?? 0) + patienceMs - Date.now();
    let timer: NodeJS.Timeout | undefined;
    const tooLong = new Promise<undefined>(
      (resolve) => (timer = setTimeout(() => resolve(undefined), Math.max(0, leftMs))),
    );
    return Promise.race([done, tooLong]).finally(() => clearTimeout(timer));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.allSettled([...this.running.values()].map(({ done }) => done));
  }
}
