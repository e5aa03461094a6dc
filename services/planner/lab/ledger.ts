import type { Cost } from '#lib/study/result.ts';
import type { Receipt } from '#lib/tasks/call.ts';

type Spending = { cpuSeconds: number; scfIterations?: number };

/** Counts each calculation once, however many steps use it and however often the study is replayed. */
export class Ledger {
  readonly #receipts = new Map<string, Receipt<Spending>>();
  readonly #studyId: string;

  constructor(studyId: string) {
    this.#studyId = studyId;
  }

  /** Returns whether the calculation is new to the ledger. */
  enter(receipt: Receipt<Spending>): boolean {
    const isNew = !this.#receipts.has(receipt.key);
    this.#receipts.set(receipt.key, receipt);
    return isNew;
  }

  isOwn = ({ paidBy }: Receipt<Spending>): boolean => paidBy === this.#studyId;

  cost(wallSeconds: number): Cost {
    const own = [...this.#receipts.values()].filter(this.isOwn).map(({ output }) => output);
    const total = (of: (spending: Spending) => number) =>
      Number(own.reduce((sum, spending) => sum + of(spending), 0).toFixed(2));
    return {
      wallSeconds: Number(wallSeconds.toFixed(2)),
      cpuSeconds: total(({ cpuSeconds }) => cpuSeconds),
      pwRuns: own.filter(({ scfIterations }) => scfIterations !== undefined).length,
      scfIterations: total(({ scfIterations }) => scfIterations ?? 0),
      cacheHits: this.#receipts.size - own.length,
    };
  }
}
