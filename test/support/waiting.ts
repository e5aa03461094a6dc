import { setTimeout as sleep } from 'node:timers/promises';

/** Polls until there is something truthy to return. The limit is generous, since the machine may be busy. */
export async function until<T>(what: string, look: () => T | Promise<T>, seconds = 90): Promise<NonNullable<T>> {
  const deadline = Date.now() + seconds * 1000;
  while (Date.now() < deadline) {
    const found = await look();
    if (found) return found;
    await sleep(25);
  }
  throw new Error(`Waited ${seconds} s for ${what}.`);
}
