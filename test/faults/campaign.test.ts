import { afterEach, expect, test } from '@jest/globals';
import { cleanup } from '../support/cleanup.ts';
import { brokenPromises, runCampaign } from './campaign.ts';

const defer = cleanup(afterEach);
const CALCULATIONS = 40;

test('calculations are done once while every service is killed, every server crashes and messages come twice', async () => {
  const counts = await runCampaign(defer, CALCULATIONS);
  expect({ ...counts, broken: brokenPromises(counts, CALCULATIONS) }).toEqual({ ...counts, broken: [] });
  expect(counts.deliveredTwice).toBeGreaterThan(CALCULATIONS);
  expect(counts.killedAtWork).toBeGreaterThanOrEqual(5);
}, 900_000);
