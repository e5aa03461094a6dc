import { type Defer, temporaryFolder } from './cleanup.ts';
import { postgresServer } from './postgres.ts';
import { descendantsOf } from './processes.ts';
import { s3Server } from './s3.ts';
import { type Workplace, workplace } from './workplace.ts';

/** Starts `solido serve`, and points the workplace's later commands at it. */
export async function serveIn(place: Workplace, ...args: string[]) {
  delete place.env.SOLIDO_NATS_URL;
  const server = place.start('serve', ...args);
  const [, url] = await server.prints(/SOLIDO_NATS_URL=(\S+)\n/);
  place.env.SOLIDO_NATS_URL = url;
  const processOf = (service: string) =>
    descendantsOf(server.pid).filter(({ command }) => command.includes(`main.ts serve ${service} `))[0];
  return { ...server, url, processOf };
}

export interface Deployment {
  name: string;
  /** Gives a workplace whose commands reach this deployment. */
  open(defer: Defer): Promise<Workplace>;
}

/** Every row has to pass the same end-to-end tests. */
export const DEPLOYMENTS: Deployment[] = [
  { name: 'embedded', open: (defer) => workplace(defer) },
  {
    name: 'across processes on NATS',
    async open(defer) {
      const place = await workplace(defer);
      await serveIn(place);
      return place;
    },
  },
];

/** Too slow to start for every end-to-end test, so it has a short one of its own. */
export const WITHOUT_SHARED_FOLDER: Deployment = {
  name: 'NATS + PostgreSQL + S3, no shared folder',
  async open(defer) {
    const [postgres, s3] = await Promise.all([postgresServer(defer), s3Server(defer)]);
    const place = await workplace(defer, {
      ...s3.env,
      SOLIDO_DATABASE_URL: await postgres.newDatabase(),
      SOLIDO_FILES_URL: s3.newStore(),
      SOLIDO_DATA: temporaryFolder(defer),
    });
    await serveIn(place);
    // Commands need no database.
    Object.assign(place.env, { SOLIDO_DATA: place.data, SOLIDO_DATABASE_URL: '' });
    return place;
  },
};
