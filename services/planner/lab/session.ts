import { announce, type EventKind } from '#lib/bus/events.ts';
import type { Character } from '#lib/study/material.ts';
import type { Method } from '#lib/study/method.ts';
import { type Caller, callWithReceipt, type Receipt } from '#lib/tasks/call.ts';
import type { PwOrder } from '#lib/tasks/dft-input.ts';
import type { NamedMaterial } from '#lib/tasks/planner.ts';
import type { Task } from '#lib/tasks/task.ts';
import type { Ledger } from './ledger.ts';
import type { Notebook } from './notebook.ts';

/** One attempt at one step on one material. Recipes never see it; they get a `Lab`. */
export interface Session {
  step: { id: string; method: Method; from: string | undefined; recipe: { title: string } };
  material: NamedMaterial;
  caller: Caller;
  ledger: Ledger;
  notes: Notebook;
  /** What an earlier attempt showed the material to be, against the guess. */
  observed?: Character;
  /** When planning, this is called in place of any calculation. */
  rehearsal?(order?: PwOrder): never;
}

export function tell({ caller, notes }: Session, label: string, kind: EventKind, message: string): void {
  announce(
    caller.bus,
    { tenant: caller.tenant, studyId: caller.studyId ?? '', label: `${notes.folder}/${label}` },
    kind,
    message,
  );
}

/** Calls a task that costs real time: it is shown as it goes, and entered in the ledger. */
export async function calculate<Input, Output extends { cpuSeconds: number }>(
  session: Session,
  label: string,
  task: Task<Input, Output>,
  input: NoInfer<Input>,
): Promise<Receipt<Output>> {
  const { caller, ledger, notes } = session;
  tell(session, label, 'progress', 'waiting');
  const receipt = await callWithReceipt({ ...caller, label: `${notes.folder}/${label}` }, task, input);
  const spent = ledger.isOwn(receipt) ? `${receipt.output.cpuSeconds.toFixed(1)} s of CPU` : 'from the cache';
  tell(session, label, 'finished', ledger.enter(receipt) ? spent : 'shared with another step');
  return receipt;
}
