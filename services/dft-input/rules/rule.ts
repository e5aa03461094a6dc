/** What a rule decided, how to print it, and why. */
export interface Ruling<T> {
  value: T;
  shown: string;
  reason: string;
}

export const AS_REQUESTED = 'As requested.';
