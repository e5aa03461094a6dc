import { expect, test } from '@jest/globals';
import { parseStudyFile } from '../../lib/study/study-file.ts';
import { readySteps } from '../../services/planner/steps.ts';

const ready = (text: string) => readySteps(parseStudyFile(text, 'study.yaml'), ['Si']);

test('bare names stand for a formula and a recipe, whatever the line ends', () => {
  const study = { materials: [{ formula: 'Si' }], steps: [{ recipe: 'relax' }] };
  expect(parseStudyFile('materials: [Si]\r\n\r\nsteps:\r\n  - relax\r\n', 'study.yaml')).toEqual(study);
  expect(parseStudyFile('materials:\u00a0[Si]\rsteps: [relax]\r', 'study.yaml')).toEqual(study);
});

test.each([
  ['{}', 'd3bj'],
  ['{functional: pbe}', 'none'],
  ['{functional: PBE, protocol: reference}', 'd3bj'],
  ['{functional: PBE, protocol: reference, dispersion: none}', 'none'],
])('the method %s has the dispersion %s', (method, dispersion) => {
  expect(ready(`{materials: [Si], steps: [relax], method: ${method}}`)[0].method.dispersion).toBe(dispersion);
});

test.each([
  ['{materails: [Si], steps: [relax]}', 'there is no key "materails". Did you mean "materials"?'],
  [
    '{materials: [Si], steps: [relax], method: {ecutwf: 30}}',
    'at method: there is no key "ecutwf". Did you mean "ecutwfc"?',
  ],
  ['{materials: [Si], steps: [relax], method: {protocol: fats}}', '"fats" is not allowed'],
  ['{materials: [Si]}', 'at steps: this is missing'],
  ['{materials: [Si], steps: [relaks]}', 'there is no recipe "relaks"'],
  ['{materials: [Si], steps: [{recipe: relax, options: {presure: 3}}]}', 'Did you mean "pressure"?'],
  [
    '{materials: [Si], steps: [{recipe: relax, from: later}, {recipe: relax, id: later}]}',
    'no earlier step has the id "later"',
  ],
  ['{materials: [Si], steps: [{recipe: relax, id: ../up}]}', 'at steps[0].id'],
  ['{materials: [Si], steps: [band-structure], method: {engine: mlip}}', 'needs electrons'],
  ['{materials: [Si], steps: [relax], method: {functional: HSE06}}', 'cannot use the functional "HSE06"'],
  ['materials: [Si\nsteps: relax', 'is not valid YAML'],
  ['', 'holds no study'],
])('%s is refused', (text, message) => {
  expect(() => ready(text)).toThrow(message);
});
