/** Loaded ahead of a program, this writes its peak resident memory in bytes to the file that PEAK names. */
import { writeFileSync } from 'node:fs';

process.on('exit', () => writeFileSync(String(process.env.PEAK), String(process.resourceUsage().maxRSS * 1024)));
