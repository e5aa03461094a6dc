import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Defer, temporaryFolder } from './cleanup.ts';
import { daemon, programsOf } from './daemon.ts';
import { freePorts, LOOPBACK } from './ports.ts';

const PARTS = ['s3', 'master', 'volume', 'filer'];

/** A real SeaweedFS on loopback ports, which keeps its address and its objects when it is started again. */
export async function s3Server(defer: Defer) {
  const [bin, ports] = await Promise.all([programsOf('seaweedfs'), freePorts(2 * PARTS.length)]);
  const folder = temporaryFolder(defer);
  const [accessKey, secretKey] = ['made-up', randomBytes(12).toString('hex')];
  const identities = [{ name: 'solido', credentials: [{ accessKey, secretKey }], actions: ['Admin'] }];
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities }));
  const endpoint = `http://${LOOPBACK}:${ports[0]}`;
  // These are made in /tmp, whatever TMPDIR says.
  for (const [index, part] of PARTS.entries())
    defer(() => rmSync(`/tmp/seaweedfs-${part}-grpc-${ports[2 * index + 1]}.sock`, { force: true }));

  const server = await daemon(
    defer,
    [
      join(bin, 'weed'),
      'server',
      ...['-dir=.', `-ip=${LOOPBACK}`, `-ip.bind=${LOOPBACK}`, '-master.telemetry=false', '-master.peers=none'],
      ...[
        '-s3',
        '-s3.config=s3.json',
        '-s3.port.iceberg=0',
        '-s3.localSocket=s3.sock',
        '-filer.localSocket=filer.sock',
      ],
      ...[
        '-volume.max=1000',
        '-volume.minFreeSpace=100MiB',
        '-master.electionTimeout=200ms',
        '-master.heartbeatInterval=50ms',
      ],
      ...PARTS.flatMap((part, index) => [
        `-${part}.port=${ports[2 * index]}`,
        `-${part}.port.grpc=${ports[2 * index + 1]}`,
      ]),
    ],
    { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder } },
    () =>
      fetch(`${endpoint}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      ),
  );

  let prefixes = 0;
  return {
    ...server,
    endpoint,
    env: {
      AWS_ACCESS_KEY_ID: accessKey,
      AWS_SECRET_ACCESS_KEY: secretKey,
      AWS_SESSION_TOKEN: '',
      AWS_EC2_METADATA_DISABLED: 'true',
    },
    /** The URL of a new, empty store. */
    newStore: (through = endpoint) => `s3://solido/store-${++prefixes}?endpoint=${through}&create=true`,
  };
}
