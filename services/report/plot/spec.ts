import type { TopLevelSpec } from 'vega-lite';
import type { Plot } from '#lib/study/findings.ts';
import { type Channel, type Domain, domainOf, position, tickParameter } from './axes.ts';
import { type Point, pointsOf } from './points.ts';
import { GUIDE_INK, HEIGHT, PALETTE, strokeOf, THEME, WIDTH } from './theme.ts';

type Layer = Extract<TopLevelSpec, { layer: unknown }>['layer'][number];

/** A guide's label stands outside the frame, where it cannot cover the data. */
const GUIDES = {
  x: { from: { y: { value: 0 } }, to: { y2: { value: HEIGHT } }, text: { baseline: 'bottom', dy: -5 } },
  y: { from: { x: { value: WIDTH } }, to: { x2: { value: 0 } }, text: { align: 'left', dx: 6 } },
} as const;

/** About how many characters of legend fit under the frame, counting each symbol as five. */
const LEGEND_CHARACTERS = 56;

function guideLayers(plot: Plot, channel: Channel, [low, high]: Domain): Layer[] {
  const values = (plot[channel].guides ?? [])
    .filter(({ at }) => at >= low && at <= high)
    .map(({ at, label }) => ({ [channel]: at, label }));
  if (values.length === 0) return [];
  const { from, to, text } = GUIDES[channel];
  const data = { values };
  return [
    { data, mark: { type: 'rule', strokeDash: [5, 4], color: GUIDE_INK }, encoding: { ...from, ...to } },
    { data, mark: { type: 'text', color: GUIDE_INK, ...text }, encoding: { ...from, text: { field: 'label' } } },
  ];
}

/** Colours by name. The legend shows each name as it is drawn, with a stroke or a dot. */
function colouring(plot: Plot, names: string[]) {
  const symbols = names.map((name, index) =>
    plot.series.some((series) => series.name === name && series.mark !== 'line') ? 'circle' : strokeOf(index).symbol,
  );
  const longest = Math.max(...names.map(({ length }) => length));
  const legend = {
    symbolType: { expr: 'key.symbols[indexof(key.names, datum.value)]' },
    columns: Math.max(1, Math.floor(LEGEND_CHARACTERS / (longest + 5))),
  };
  return {
    parameter: { name: 'key', value: { names, symbols } },
    color: { field: 'name', scale: { domain: names, range: PALETTE }, legend: names.length > 1 ? legend : null },
  };
}

export function plotSpec(plot: Plot): TopLevelSpec {
  const drawable = (point: Point) => (!plot.x.logarithmic || point.x > 0) && (!plot.y.logarithmic || point.y > 0);
  const points = pointsOf(plot).filter(drawable);
  const [xDomain, yDomain] = [domainOf(plot, 'x', points), domainOf(plot, 'y', points)];
  const names = [...new Set(plot.series.map(({ name }) => name))];
  const { parameter, color } = colouring(plot, names);
  const dashes = { domain: names.map((_, index) => index), range: names.map((_, index) => strokeOf(index).dash) };
  const lines: Layer = {
    data: {
      values: points
        .filter(({ mark }) => mark !== 'points')
        .map((point) => ({ ...point, stroke: names.indexOf(point.name) })),
    },
    mark: { type: 'line', clip: true, order: false },
    encoding: { color, strokeDash: { field: 'stroke', scale: dashes, legend: null }, detail: { field: 'curve' } },
  };
  const dots: Layer = {
    data: { values: points.filter(({ mark }) => mark !== 'line') },
    mark: { type: 'circle', clip: true },
    encoding: { color },
  };
  return {
    width: WIDTH,
    height: HEIGHT,
    config: THEME,
    params: [parameter, tickParameter(plot, 'x'), tickParameter(plot, 'y')],
    encoding: { x: position(plot, 'x', xDomain), y: position(plot, 'y', yDomain) },
    layer: [...guideLayers(plot, 'x', xDomain), ...guideLayers(plot, 'y', yDomain), lines, dots],
  };
}
