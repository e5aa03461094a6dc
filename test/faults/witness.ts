import { once } from 'node:events';
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fromBinary } from '@bufbuild/protobuf';
import { readConfig } from '#lib/config.ts';
import { ensureEngine } from '#lib/engines/install.ts';
import { TaskOutcomeSchema } from '#lib/wire/generated/solido/v1/task_pb.ts';
import { type Defer, temporaryFolder } from '../support/cleanup.ts';
import { LOOPBACK } from '../support/ports.ts';

type Happening = 'started' | 'prolonged' | 'ended' | 'recorded';

/** The SHA-256 of the pw.x input whose result this is, if it is one. */
function inputOf(record: Buffer): string | undefined {
  const { result } = fromBinary(TaskOutcomeSchema, record);
  return result.case === 'output' && result.value.content.case === 'json'
    ? JSON.parse(result.value.content.value).files?.['pw.in']
    : undefined;
}

/**
 * Keeps a journal that owes nothing to Solido's own counts: a script around pw.x notes each run,
 * and a relay in front of the S3 server notes each result that the server accepts.
 */
export async function witness(defer: Defer, s3Endpoint: string) {
  const bin = join(temporaryFolder(defer), 'bin');
  const at = (name: string) => join(bin, name);
  mkdirSync(bin);
  symlinkSync(join(await ensureEngine('qe', readConfig()), 'bin'), at('real'));
  copyFileSync(join(import.meta.dirname, 'journal-pw.sh'), at('pw.x'));
  writeFileSync(at('journal'), '');
  const traffic = { requests: 0, bytesByObject: new Map<string, number>() };

  const relay = createServer(async (asked, reply) => {
    const { url = '', method, headers } = asked;
    const body = await buffer(asked).catch(() => undefined);
    if (!body) return;
    traffic.requests++;
    request(s3Endpoint + url, { method, headers }, (answer) => {
      if (method === 'PUT' && answer.statusCode === 200) {
        traffic.bytesByObject.set(url, body.length);
        const input = url.includes('/results/') && inputOf(body);
        if (input) appendFileSync(at('journal'), `recorded ${input}\n`);
      }
      answer.on('error', () => reply.destroy()).pipe(reply.writeHead(answer.statusCode ?? 502, answer.headers));
    })
      .on('error', () => reply.destroy())
      .end(body);
  }).listen(0, LOOPBACK);
  await once(relay, 'listening');
  defer(() => relay.close().closeAllConnections());

  const journal = () =>
    [...readFileSync(at('journal'), 'utf8').matchAll(/^(\w+) (\w+)$/gm)].map(([, what, input]) => ({
      what: what as Happening,
      input: input as string,
    }));
  const inputs = (happening: Happening) => journal().flatMap(({ what, input }) => (what === happening ? input : []));

  return {
    bin,
    endpoint: `http://${LOOPBACK}:${(relay.address() as AddressInfo).port}`,
    traffic,
    inputs,
    /** Makes the next calculation last until `release`. */
    prolong: () => writeFileSync(at('prolong'), ''),
    release: () => rmSync(at('prolonged')),
    startsAfterRecord(): number {
      const recorded = new Set<string>();
      return journal().filter(({ what, input }) => {
        if (what === 'recorded') recorded.add(input);
        return what === 'started' && recorded.has(input);
      }).length;
    },
  };
}
