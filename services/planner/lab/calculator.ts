import type { Structure } from '#lib/crystal/structure.ts';
import type { GroundState } from '#lib/tasks/analyzer.ts';
import type { Evaluation, Freedom } from '#lib/tasks/mlip.ts';
import type { PwJob } from '#lib/tasks/qe-runner.ts';

/** The result of one calculation. */
export interface Point extends Evaluation, Partial<Pick<GroundState, 'magnetization'>> {
  /** Paths in the study folder. */
  evidence: string[];
  /** What a later pw.x run needs to start from this one. */
  density?: PwJob['parent'];
}

export interface Order {
  /** Names the calculation's folder. */
  label: string;
  freedom?: Freedom;
  pressureGPa?: number;
  /** A similar calculation, whose density gives this one a head start. */
  near?: Point;
}

export interface Thresholds {
  forceEvPerAngstrom: number;
  stressGPa: number;
}

/** An engine with all its settings fixed, so that its energies can be compared. */
export interface Calculator {
  thresholds: Thresholds;
  run(structure: Structure, order: Order): Promise<Point>;
}
