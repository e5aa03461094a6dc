// The program of a Job's staging containers: stage.ts in|out ORDER FOLDER.
// It answers in the container's termination message: with the reference of the job's report, or with what went wrong.
import { writeFile } from 'node:fs/promises';
import { readConfig } from '../../config.ts';
import { messageOf } from '../../errors.ts';
import { patiently } from '../../outage.ts';
import { openFileStore } from '../../store/open.ts';
import { inSpan, startTracing } from '../../telemetry/tracing.ts';
import type { JobReport } from '../executor.ts';
import { readEnding } from '../script.ts';
import { isDiskFull, requireRoom, stageIn, stageOut } from '../staging.ts';
import { DISK_FULL_CODE, StagingOrder } from './stage-protocol.ts';

const [direction, order = '', folder = ''] = process.argv.slice(2);

async function stage(): Promise<string> {
  const files = await patiently(() => openFileStore(readConfig()));
  const { inputs, outputs } = StagingOrder.parse(JSON.parse((await files.read(order)).toString()));
  if (direction === 'in') return stageIn(inputs, folder, files).then(() => '');
  await requireRoom(folder);
  const report: JobReport = { ...(await readEnding(folder)), outputs: await stageOut(outputs, folder, files) };
  return files.put(JSON.stringify(report));
}

const stopTracing = await startTracing('solido-job');
const { TRACEPARENT: traceparent = '', TRACESTATE: tracestate = '', HOSTNAME } = process.env;
const span = { parent: { traceparent, tracestate }, attributes: { 'k8s.pod.name': HOSTNAME } };
const answer = await inSpan(`stage ${direction}`, span, stage).catch((error) => {
  process.exitCode = isDiskFull(error) ? DISK_FULL_CODE : 1;
  return messageOf(error);
});
await stopTracing();
// On a full disk this fails too, and the exit code says it all.
await writeFile('/dev/termination-log', answer).catch((error) => {
  process.exitCode ||= isDiskFull(error) ? DISK_FULL_CODE : 1;
});
