/** Runs that a recipe starts together arrive within this time, and are then given their shares together. */
const GATHERING_MS = 25;

export interface CorePool {
  /** Waits for at least one core, and lends up to `most` for the time of the work. */
  lend<T>(most: number, signal: AbortSignal, work: (cores: number) => Promise<T>): Promise<T>;
}

/** One core a run is the most efficient, so runs get more only when there are fewer runs than free cores. */
export function corePool(size: number): CorePool {
  const waiting = new Set<{ most: number; grant(cores: number): void }>();
  let free = size;
  let gathering: NodeJS.Timeout | undefined;

  function share(): void {
    // The longest waiting are admitted. The smallest of them go first, so that the others get what they leave.
    const admitted = [...waiting].slice(0, free).sort((one, other) => one.most - other.most);
    for (const [index, run] of admitted.entries()) {
      const cores = Math.min(run.most, Math.floor(free / (admitted.length - index)));
      free -= cores;
      waiting.delete(run);
      run.grant(cores);
    }
  }

  function shareSoon(): void {
    clearTimeout(gathering);
    if (waiting.size >= free) share();
    else if (waiting.size > 0) gathering = setTimeout(share, GATHERING_MS);
  }

  return {
    async lend(most, signal, work) {
      signal.throwIfAborted();
      const { promise, resolve, reject } = Promise.withResolvers<number>();
      const run = { most, grant: resolve };
      signal.addEventListener('abort', () => waiting.delete(run) && reject(signal.reason));
      waiting.add(run);
      shareSoon();
      const cores = await promise;
      try {
        return await work(cores);
      } finally {
        free += cores;
        shareSoon();
      }
    },
  };
}
