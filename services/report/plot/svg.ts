import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Plot } from '#lib/study/findings.ts';
import { plotSpec } from './spec.ts';

interface Libraries {
  vega: typeof import('vega');
  vegaLite: typeof import('vega-lite');
}

const bundleOf = (name: string): string =>
  new URL(`${name}.min.js`, pathToFileURL(createRequire(import.meta.url).resolve(name))).href;

/** The single-file builds load three times as fast as the packages' modules. They leave their exports global. */
async function loadLibraries(): Promise<Libraries> {
  await import(bundleOf('vega'));
  await import(bundleOf('vega-lite'));
  return globalThis as unknown as Libraries;
}

let libraries: Promise<Libraries> | undefined;

export async function plotSvg(plot: Plot): Promise<string> {
  libraries ??= loadLibraries();
  const { vega, vegaLite } = await libraries;
  const view = new vega.View(vega.parse(vegaLite.compile(plotSpec(plot)).spec), { renderer: 'none' });
  const svg = await view.toSVG();
  view.finalize();
  return tidy(svg);
}

/**
 * Vega numbers its clip paths through the life of the process; counted afresh, the same plot gives the same file.
 * A hundredth of a pixel is as fine as any print needs.
 */
function tidy(svg: string): string {
  const ids = [...svg.matchAll(/<clipPath id="(\w+)"/g)].map(([, id]) => id);
  return svg.replace(/<[^>]+>/g, (tag) =>
    tag
      .replace(/(?<= id="|"url\(#)\w+/g, (id) => `clip${ids.indexOf(id)}`)
      .replace(/(?<= (?:d|transform)=")[^"]+/g, (path) => path.replace(/(\.\d\d)\d+/g, '$1')),
  );
}
