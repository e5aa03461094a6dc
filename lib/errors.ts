/** An error whose message is written for the user: what happened, to which file or field, and what to do next. */
export class SolidoError extends Error {}

/** Bad input, or a request that is ambiguous or beyond the product. */
export class Rejection extends SolidoError {}

/** The work was tried and gave no result. */
export class Failure extends SolidoError {}

/** The work was stopped from outside, and can be asked for again. */
export class Interruption extends SolidoError {}

/** This process is stopping, or has lost its claim. The work is still wanted, and another process may take it over. */
export class Shutdown extends Interruption {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Narrows a value that the surrounding logic guarantees, such as an element of a list known to be long enough. */
export function defined<T>(value: T | undefined | null, what = 'a value'): T {
  if (value === undefined || value === null) throw new Error(`Expected ${what}.`);
  return value;
}
