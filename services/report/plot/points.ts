import { defined } from '#lib/errors.ts';
import type { Plot } from '#lib/study/findings.ts';

export interface Point {
  name: string;
  /** The number of its series, from 1. */
  curve: number;
  mark: Plot['series'][number]['mark'];
  x: number;
  y: number;
}

export const pointsOf = (plot: Plot): Point[] =>
  plot.series.flatMap(({ name, mark, x, y }, index) => {
    if (x.length !== y.length) {
      throw new Error(`Series "${name}" of the plot "${plot.name}" has ${x.length} x and ${y.length} y values.`);
    }
    return x.map((at, i) => ({ name, curve: index + 1, mark, x: at, y: defined(y[i]) }));
  });
