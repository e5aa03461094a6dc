import { add, triple, type Vec3 } from '#lib/crystal/vector.ts';
import { defined } from '#lib/errors.ts';
import type { Check } from '#lib/study/result.ts';
import { type BandEdges, findBandEdges } from '#lib/tasks/analyzer.ts';
import type { DftCalculator, DftPoint } from '../../lab/dft-calculator.ts';
import type { Lab } from '../../lab/lab.ts';
import type { PwOutcome } from '../../lab/pw.ts';

const MOST_REFINEMENTS = 4;
/** In eV. */
const SETTLED = 0.005;

export const gapOf = ({ valence, conduction }: BandEdges): number => conduction.energy - valence.energy;

export interface GapSearch {
  /** Null for a metal. */
  edges: BandEdges | null;
  evidence: string[];
  checks: Check[];
}

/**
 * A path can miss the band edges, so the whole zone is searched on a mesh too. The mesh is then halved
 * around the edges, and again around any that lies off the path, until the gap settles.
 */
export async function searchGap(
  lab: Lab,
  dft: DftCalculator,
  scf: DftPoint,
  path: Promise<PwOutcome>,
): Promise<GapSearch> {
  if (scf.meshGap === 0) return { edges: null, evidence: [...scf.evidence, ...(await path).evidence], checks: [] };

  const runs = await Promise.all([
    path,
    dft.statesOf(scf, 'gap-search', { kind: 'dense-mesh', aboveFermiEv: 0, forProjection: false }),
  ]);
  const edgesSoFar = () =>
    lab.call(findBandEdges, {
      runs: runs.map(({ files }) => defined(files['pw.xml'])),
      totalMagnetization: scf.magnetization?.total ?? 0,
    });
  let edges = await edgesSoFar();
  let change = 0;
  for (let round = 1; edges && round <= MOST_REFINEMENTS; round++) {
    const doubtful = [edges.valence, edges.conduction].filter(({ run }) => round === 1 || run > 0);
    if (doubtful.length === 0) break;
    const step = triple((i) => 1 / dft.settings.denseMesh[i] / 2 ** round);
    const kPoints = doubtful.flatMap(({ k }) => neighbours(k, step));
    runs.push(await dft.statesOf(scf, `gap-search-${round + 1}`, { kind: 'k-list', kPoints, aboveFermiEv: 0 }));
    const before = gapOf(edges);
    edges = await edgesSoFar();
    change = edges ? before - gapOf(edges) : 0;
    if (change < SETTLED && round > 1) break;
  }

  const mesh = `${dft.settings.denseMesh.join('×')} mesh`;
  lab.notes.describe(
    `The band edges were sought along that path and over the whole zone on a ${mesh}, which was refined around them.`,
  );
  const detail = `The last refinement of the ${mesh} around the band edges lowered the gap by ${change.toFixed(3)} eV, against a limit of ${SETTLED} eV.`;
  return {
    edges,
    evidence: runs.flatMap(({ evidence }) => evidence),
    checks: edges ? [{ name: 'band-edges-located', passed: change < SETTLED, detail }] : [],
  };
}

function neighbours(centre: Vec3, [a, b, c]: Vec3): Vec3[] {
  const signs = [-1, 0, 1];
  const offsets = signs.flatMap((i) => signs.flatMap((j) => signs.map((k): Vec3 => [i * a, j * b, k * c])));
  return offsets.filter((offset) => offset.some(Boolean)).map((offset) => add(centre, offset));
}
