import type { Config } from 'vega-lite';
import { defined } from '#lib/errors.ts';

/** Of the frame, in pixels. */
export const WIDTH = 460;
export const HEIGHT = 310;

/** Okabe and Ito's colours, which stay distinct with every common colour blindness, less the yellow that white hides. */
export const PALETTE = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];

/** One for each round through the palette, with the path that stands for it in a legend. */
const STROKES = [
  { dash: [1, 0], symbol: 'M-1.6,-0.18h3.2v0.36h-3.2Z' },
  { dash: [6, 3], symbol: 'M-1.6,-0.18h1.3v0.36h-1.3ZM0.3,-0.18h1.3v0.36h-1.3Z' },
  { dash: [2, 2], symbol: 'M-1.6,-0.18h0.6v0.36h-0.6ZM-0.3,-0.18h0.6v0.36h-0.6ZM1,-0.18h0.6v0.36h-0.6Z' },
];

export const strokeOf = (index: number) => defined(STROKES[Math.floor(index / PALETTE.length) % STROKES.length]);

export const GUIDE_INK = '#555555';
const INK = '#1a1a1a';

export const THEME: Config = {
  font: 'Helvetica, Arial, sans-serif',
  background: 'white',
  padding: 8,
  aria: false,
  view: { stroke: INK },
  axis: {
    domain: false,
    grid: false,
    gridColor: INK,
    gridWidth: 0.5,
    tickColor: INK,
    labelColor: INK,
    labelFontSize: 13,
    labelPadding: 4,
    labelFlush: false,
    labelLimit: 0,
    titleColor: INK,
    titleFontSize: 14,
    titleFontWeight: 'normal',
    titlePadding: 8,
  },
  legend: {
    orient: 'bottom',
    title: null,
    labelFontSize: 13,
    labelLimit: 0,
    labelOffset: 8,
    offset: 12,
    symbolSize: 90,
    symbolStrokeWidth: 0,
  },
  line: { strokeWidth: 1.5, strokeJoin: 'round' },
  circle: { size: 50, opacity: 1 },
  text: { fontSize: 12 },
};
