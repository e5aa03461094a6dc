import { afterEach, expect, test } from '@jest/globals';
import { cleanup } from '../support/cleanup.ts';
import { WITHOUT_SHARED_FOLDER } from '../support/deployments.ts';
import { siliconPoscar, singlePoint, verified } from './studies.ts';

const defer = cleanup(afterEach);

test(`${WITHOUT_SHARED_FOLDER.name}: an attached file is answered, and then from the cache`, async () => {
  const place = await WITHOUT_SHARED_FOLDER.open(defer);
  const materials = [{ file: place.write('mine.vasp', siliconPoscar()) }];
  const study = place.write('study.yaml', { ...singlePoint(), materials });
  const first = verified(await place.solido('run', study, '--out', 'out'));
  const second = verified(await place.solido('run', study, '--out', 'out'));

  expect(place.read('out', first.answers[0].evidence[0])).toContain('JOB DONE');
  expect(second).toMatchObject({ answers: first.answers, cost: { pwRuns: 0, cacheHits: 1 } });
  expect((await place.solido('list')).json.map(({ id }) => id)).toEqual([second.id, first.id]);
  expect(place.pw.calculations()).toHaveLength(1);
  expect(place.entries('files')).toEqual([]);
});
