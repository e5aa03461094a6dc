import type { Plot } from '#lib/study/findings.ts';
import type { Point } from './points.ts';

export type Channel = 'x' | 'y';
export type Domain = [low: number, high: number];

/** Ticks closer than this are at one place, as U and K are where a band path jumps. */
const SAME_PLACE = 1e-9;

/** What the axis spans: its range, or else the data and guides, with a margin so that no dot sits on the frame. */
export function domainOf(plot: Plot, channel: Channel, points: Point[]): Domain {
  const { range, logarithmic, ticks = [], guides = [] } = plot[channel];
  if (range) return range;
  // What the other axis cuts off, such as a deep semicore peak, must not set this one's scale.
  const other = channel === 'x' ? 'y' : 'x';
  const [from, to] = plot[other].range ?? [-Infinity, Infinity];
  const visible = points.filter((point) => point[other] >= from && point[other] <= to);
  const values = [...visible.map((point) => point[channel]), ...[...ticks, ...guides].map(({ at }) => at)];
  const places = logarithmic ? values.filter((value) => value > 0).map(Math.log10) : values;
  const low = places.reduce((a, b) => Math.min(a, b), places[0] ?? 0);
  const high = places.reduce((a, b) => Math.max(a, b), low);
  const onlyLines = points.every((point) => point.mark === 'line');
  const flush = ticks.length > 0 || (channel === 'x' && onlyLines);
  const margin = high === low ? 0.5 : flush ? 0 : 0.06 * (high - low);
  if (logarithmic) return [10 ** (low - margin), 10 ** (high + margin)];
  const restsOnZero = onlyLines && Math.abs(low) < 1e-3 * high;
  return [restsOnZero ? Math.min(low, 0) : low - margin, high + margin];
}

/** The parameter `xTicks` or `yTicks`: labels reach the axis as data, never as part of an expression. */
export function tickParameter(plot: Plot, channel: Channel) {
  const { ticks = [] } = plot[channel];
  const labels = ticks.map(({ at }) => {
    const here = ticks.filter((tick) => Math.abs(tick.at - at) < SAME_PLACE);
    return [...new Set(here.map(({ label }) => label))].join('|');
  });
  return { name: `${channel}Ticks`, value: { at: ticks.map(({ at }) => at), labels } };
}

/** A label at each power of ten, and between them where the axis is short. */
function decades([low, high]: Domain) {
  const first = Math.floor(Math.log10(low));
  const span = Math.log10(high / low);
  const factors = span > 2.5 ? [1] : span > 0.7 ? [1, 2, 5] : [1, 1.5, 2, 3, 4, 5, 6, 8];
  const values = Array.from({ length: Math.ceil(span) + 1 }, (_, i) => factors.map((f) => Number(`${f}e${first + i}`)));
  return {
    values: values.flat().filter((value) => value >= low && value <= high),
    labelExpr: 'format(datum.value, "~g")',
  };
}

export function position(plot: Plot, channel: Channel, domain: Domain) {
  const { label, logarithmic, ticks = [] } = plot[channel];
  const numbered = logarithmic ? decades(domain) : { tickCount: 6, format: 'f' };
  const named = {
    values: ticks.map(({ at }) => at),
    labelExpr: `${channel}Ticks.labels[indexof(${channel}Ticks.at, datum.value)]`,
    labelOverlap: false,
    grid: true,
  };
  return {
    field: channel,
    type: 'quantitative',
    scale: { domain, nice: false, ...(logarithmic ? ({ type: 'log' } as const) : { zero: false }) },
    axis: { title: label, ...(ticks.length > 0 ? named : numbered) },
  } as const;
}
