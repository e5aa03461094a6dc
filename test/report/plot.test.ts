import { expect, test } from '@jest/globals';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import type { Plot } from '../../lib/study/findings.ts';
import { plotCsv } from '../../services/report/plot/csv.ts';
import { plotSvg } from '../../services/report/plot/svg.ts';
import { HEIGHT, WIDTH } from '../../services/report/plot/theme.ts';
import { BANDS, EOS } from './records.ts';

const parser = new XMLParser({ parseTagValue: false });
const textsOf = (svg: string) => [...svg.matchAll(/<text.*?<\/text>/g)].map(([text]) => parser.parse(text).text);
const linesOf = (svg: string) =>
  [...svg.matchAll(/<g class="mark-line[^>]*><path d="([^"]*)"/g)].map(([, path]) => path);
const simple = (x: number[], y: number[], axes = {}): Plot => ({
  name: 'plot',
  caption: '',
  x: { label: 'x' },
  y: { label: 'y' },
  series: [{ name: 'only', mark: 'line', x, y }],
  ...axes,
});

test('bands are separate clipped lines, with named ticks, a guide and one legend entry per spin', async () => {
  const svg = await plotSvg(BANDS);
  expect(XMLValidator.validate(svg)).toBe(true);
  expect(linesOf(svg)).toHaveLength(40);
  expect(svg.match(/<g class="mark-line[^>]*clip-path/g)).toHaveLength(40);
  const words = textsOf(svg).filter((text) => /^\p{L}/u.test(text));
  expect(words.sort()).toEqual(
    ['Γ', 'X', 'U|K', 'Γ', 'L', 'Wave vector', 'Energy (eV)', 'Fermi level', 'Spin up', 'Spin down'].sort(),
  );
});

test('points land where the axes say, in the order given; one name needs no legend', async () => {
  const axes = { x: { label: 'x', range: [0, 10] }, y: { label: 'y', range: [0.01, 100], logarithmic: true } };
  const svg = await plotSvg(simple([10, 0, 2, 5], [100, 0.01, 0, 1], axes));
  expect(linesOf(svg)).toEqual([`M${WIDTH},0L0,${HEIGHT}L${WIDTH / 2},${HEIGHT / 2}`]);
  expect(textsOf(svg)).toEqual(expect.arrayContaining(['0.01', '0.1', '1', '100']));
  expect(textsOf(svg)).not.toContain('only');
});

test('a peak outside the range does not set the scale', async () => {
  const svg = await plotSvg(simple([-50, -1, 0, 1], [900, 0, 2, 0], { x: { label: 'x', range: [-1, 1] } }));
  expect(Math.max(...textsOf(svg).map(Number).filter(Number.isFinite))).toBe(2);
});

test('the same plot gives the same file', async () => {
  expect(await plotSvg(EOS)).toBe(await plotSvg(EOS));
});

test.each([[[]], [[3]], [[0, 0]]])('the values %j still draw', async (values: number[]) => {
  for (const logarithmic of [false, true]) {
    expect(await plotSvg(simple(values, values, { y: { label: 'y', logarithmic } }))).not.toMatch(
      /NaN|Infinity|undefined/,
    );
  }
});

test('labels stay text', async () => {
  const label = `<b id="a">&'1.23456`;
  const marks = [{ at: 1, label }];
  const plot = simple([0, 2], [0, 2], { x: { label, ticks: marks }, y: { label: 'y', guides: marks } });
  plot.series.push({ name: label, mark: 'points', x: [1], y: [1] });
  const svg = await plotSvg(plot);
  expect(XMLValidator.validate(svg)).toBe(true);
  expect(textsOf(svg).filter((text) => text === label)).toHaveLength(4);
});

test('the CSV has every point in full, and no formula', () => {
  const plot = simple([1, 2], [-0.123456789012, 99], { y: { label: '@E, "eV"', range: [0, 1] } });
  plot.series[0]!.name = '=1+1';
  expect(plotCsv(plot)).toBe(`series,curve,x,"'@E, ""eV"""\n'=1+1,1,1,-0.123456789012\n'=1+1,1,2,99\n`);
  expect(() => plotCsv(simple([1], []))).toThrow('1 x and 0 y');
});
