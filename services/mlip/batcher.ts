/** The batch as a whole broke down, which one of its members may have caused. */
export class BatchCrash extends Error {
  declare readonly cause: Error;

  constructor(cause: Error) {
    super(cause.message, { cause });
  }
}

export interface Batch<Item> {
  /** Closes the batch and gives those who still wait. The later it is called, the more have joined. */
  seal(): Item[];
  /** Aborts when nobody waits any more. */
  signal: AbortSignal;
}

/** Gives one outcome for each sealed item, in order. */
export type BatchRunner<Item, Result> = (batch: Batch<Item>) => Promise<(Result | Error)[]>;

interface Member<Item, Result> extends PromiseWithResolvers<Result> {
  item: Item;
  size: number;
  signal: AbortSignal;
}

interface Gathering<Item, Result> {
  members: Member<Item, Result>[];
  abandoned: AbortController;
}

/** Lets items of one group that wait at the same time run together, until their sizes add up to `capacity`. */
export class Batcher<Item, Result> {
  readonly #open = new Map<string, Gathering<Item, Result>>();
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** The `run` of whoever opens a batch serves all of it. */
  async submit(group: string, item: Item, size: number, run: BatchRunner<Item, Result>, signal: AbortSignal) {
    try {
      return await this.#join(group, { item, size, signal, ...Promise.withResolvers<Result>() }, run);
    } catch (error) {
      if (!(error instanceof BatchCrash)) throw error;
      return this.#join(undefined, { item, size, signal, ...Promise.withResolvers<Result>() }, run);
    }
  }

  /** Without a group, the member runs alone. */
  async #join(group: string | undefined, member: Member<Item, Result>, run: BatchRunner<Item, Result>) {
    const { signal } = member;
    signal.throwIfAborted();
    const open = group === undefined ? undefined : this.#open.get(group);
    const fits = open?.members.reduce((sum, { size }) => sum + size, member.size) ?? Number.POSITIVE_INFINITY;
    const joins = open && fits <= this.#capacity && !open.abandoned.signal.aborted;
    const batch = joins ? open : { members: [], abandoned: new AbortController() };
    batch.members.push(member);
    const leave = () => {
      // The last to leave waits for the work to stop, so that a cancelled job is gone when its tasks are.
      if (batch.members.every((each) => each.signal.aborted)) batch.abandoned.abort(signal.reason);
      else member.reject(signal.reason);
    };
    signal.addEventListener('abort', leave);
    if (!joins) void this.#conduct(group, batch, run);
    return member.promise.finally(() => signal.removeEventListener('abort', leave));
  }

  async #conduct(group: string | undefined, batch: Gathering<Item, Result>, run: BatchRunner<Item, Result>) {
    if (group !== undefined) this.#open.set(group, batch);
    const close = () => group !== undefined && this.#open.get(group) === batch && this.#open.delete(group);
    let sealed: Member<Item, Result>[] = [];
    const seal = () => {
      close();
      batch.abandoned.signal.throwIfAborted();
      sealed = batch.members.filter(({ signal }) => !signal.aborted);
      return sealed.map(({ item }) => item);
    };
    try {
      const outcomes = await run({ seal, signal: batch.abandoned.signal });
      for (const [index, { resolve, reject }] of sealed.entries()) {
        const outcome = outcomes[index] ?? new Error('A batch came back with too few results.');
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      }
    } catch (error) {
      close();
      const isFinal = error instanceof BatchCrash && sealed.length === 1;
      for (const { reject } of batch.members) reject(isFinal ? error.cause : error);
    }
  }
}
