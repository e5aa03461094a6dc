import type { Kysely } from 'kysely';

export interface StudyRow {
  id: string;
  tenant: string;
  title: string;
  status: string;
  created_at: string;
  destination: string | null;
  /** JSON. */
  plan: string;
  /** JSON. */
  outcome: string | null;
  /** Summed over every attempt to run it. */
  wall_seconds: number;
  lease_holder: string | null;
  /** Milliseconds since the Unix epoch. */
  lease_until: number;
}

export type Database = Kysely<{ studies: StudyRow }>;
