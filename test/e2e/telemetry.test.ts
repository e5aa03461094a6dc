import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { cleanup } from '../support/cleanup.ts';
import { serveIn } from '../support/deployments.ts';
import { workplace } from '../support/workplace.ts';
import { singlePoint, verified } from './studies.ts';

const defer = cleanup(afterAll);
const spans = [];
let serverLog: string;
let studyId: string;

/** Stands in for an OTLP collector. Returns its address. */
async function collect(): Promise<string> {
  const server = createServer(async (request, response) => {
    for (const { resource, scopeSpans } of (await json(request)).resourceSpans) {
      const service = resource.attributes.find(({ key }) => key === 'service.name').value.stringValue;
      spans.push(...scopeSpans.flatMap((scope) => scope.spans).map((span) => ({ ...span, service })));
    }
    response.end('{}');
  }).listen(0, '127.0.0.1');
  defer(() => server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

beforeAll(async () => {
  const place = await workplace(defer, { OTEL_EXPORTER_OTLP_ENDPOINT: await collect() });
  const server = await serveIn(place);
  studyId = verified(await place.solido('run', place.write('study.yaml', singlePoint()))).id;
  server.kill('SIGTERM');
  serverLog = (await server.ended).stderr;
});

test('one trace follows a study from the command through the planner to the runner', () => {
  const chain = [];
  const parentOf = ({ parentSpanId }) => spans.find(({ spanId }) => spanId === parentSpanId);
  for (let span = spans.find(({ name }) => name === 'qe-runner.run'); span; span = parentOf(span))
    chain.unshift([span.service, span.name]);
  expect(chain).toEqual([
    ['solido-cli', 'solido run'],
    ['solido-cli', 'send planner.run'],
    ['solido-planner', 'planner.run'],
    ['solido-planner', 'send qe-runner.run'],
    ['solido-qe-runner', 'qe-runner.run'],
  ]);
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  expect(spans.filter((span) => !parentOf(span))).toHaveLength(1);
});

test('the services log JSON lines that name the trace and the study', () => {
  const lines = serverLog.split('\n').filter((line) => line && !line.startsWith('Solido is serving'));
  const entries = lines.map((line) => JSON.parse(line));
  expect(entries.filter(({ level }) => level > 30)).toEqual([]);
  expect(new Set(entries.filter(({ msg }) => msg === 'ready').map(({ pid }) => pid)).size).toBe(7);
  expect(entries).toContainEqual(
    expect.objectContaining({ service: 'qe-runner', msg: 'task done', studyId, traceId: spans[0].traceId }),
  );
});
