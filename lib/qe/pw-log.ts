import type { Structure } from '../crystal/structure.ts';
import type { Mat3, Vec3 } from '../crystal/vector.ts';

/** Lines that mark how a run went. Errors and warnings are only in standard output, never in the XML. */
const MARKS = {
  jobDone: /JOB DONE/,
  scfNotConverged: /convergence NOT achieved/,
  outOfTime: /Maximum (CPU|wall) time exceeded|Program stopped by user request/,
  ionicMaxSteps: /maximum number of steps has been reached/,
  bfgsFailed: /bfgs failed after|history already reset at previous step/,
  finalScf: /final scf calculation at the relaxed structure/i,
  killed: /exited on signal|Program received signal|forrtl: severe \(174\)|KILLED BY SIGNAL|Segmentation fault/i,
} as const;
export type Mark = keyof typeof MARKS;
const MARK_PATTERNS = Object.entries(MARKS) as [Mark, RegExp][];

const numbersIn = (words: string[]): Vec3 => [Number(words[0]), Number(words[1]), Number(words[2])];

/** Follows pw.x's standard output line by line, in memory that does not grow with it. */
export class PwLog {
  version: string | undefined;
  readonly marks = new Set<Mark>();
  /** The first fatal error. */
  error: { routine: string; message: string } | undefined;
  scfIterations = 0;
  /** Of the SCF cycle under way, or the last one. */
  cycle: { iteration: number; accuracyRy: number } = { iteration: 0, accuracyRy: Number.NaN };
  /** How often the ions have been moved. */
  moves = 0;

  #atoms = 0;
  #lattice: Vec3[] = [];
  #positions: Vec3[] = [];
  #geometry: { lattice: Vec3[]; positions: Vec3[] } | undefined;
  #reading: 'error' | 'lattice' | 'positions' | undefined;

  read(line: string): void {
    const text = line.trim();
    if (this.#reading) this.#continueBlock(text);
    else if (/^[^\d-]/.test(text)) this.#readStatement(text);
  }

  /** The structure with the last whole geometry that a relaxation of it printed. */
  lastGeometryOf(start: Structure): Structure | undefined {
    if (this.#geometry?.positions.length !== start.sites.length) return undefined;
    const { lattice, positions } = this.#geometry;
    return {
      lattice: lattice.length === 3 ? (lattice as Mat3) : start.lattice,
      sites: start.sites.map((site, index) => ({ ...site, position: positions[index] as Vec3 })),
    };
  }

  #readStatement(text: string): void {
    const field = (pattern: RegExp) => pattern.exec(text)?.[1];
    this.version ??= field(/^Program PWSCF v\.(\S+)/);
    this.#atoms ||= Number(field(/^number of atoms\/cell\s*=\s*(\d+)/) ?? 0);
    for (const [mark, pattern] of MARK_PATTERNS) if (pattern.test(text)) this.marks.add(mark);

    const iteration = field(/^iteration #\s*(\d+)/);
    if (iteration) {
      this.scfIterations++;
      this.cycle = { ...this.cycle, iteration: Number(iteration) };
    }
    const accuracy = field(/^estimated scf accuracy\s*<\s*(\S+)/);
    if (accuracy) this.cycle = { ...this.cycle, accuracyRy: Number(accuracy) };

    const routine = field(/^Error in routine\s+(\S+)/);
    if (routine && !this.error) {
      this.error = { routine, message: '' };
      this.#reading = 'error';
    } else if (text === 'CELL_PARAMETERS (angstrom)') {
      this.#lattice = [];
      this.#reading = 'lattice';
    } else if (text === 'ATOMIC_POSITIONS (crystal)') {
      this.#positions = [];
      this.#reading = 'positions';
    }
  }

  #continueBlock(text: string): void {
    const words = text.split(/\s+/);
    if (this.#reading === 'error' && this.error) {
      this.error.message = text;
      this.#reading = undefined;
    } else if (this.#reading === 'lattice') {
      if (this.#lattice.push(numbersIn(words)) === 3) this.#reading = undefined;
    } else if (this.#positions.push(numbersIn(words.slice(1))) >= this.#atoms) {
      this.#reading = undefined;
      if (![...this.#lattice, ...this.#positions].flat().every(Number.isFinite)) return;
      this.#geometry = { lattice: this.#lattice, positions: this.#positions };
      this.moves++;
    }
  }
}
