import { z } from 'zod';
import { FileRef } from '../../store/file-store.ts';

/** What the staging containers are to move. It travels through the store, as a pod's specification is small. */
export const StagingOrder = z.object({ inputs: z.record(z.string(), FileRef), outputs: z.array(z.string()) });

/** The exit code by which a staging container says that the job's folder is full. It is ENOSPC's number. */
export const DISK_FULL_CODE = 28;
