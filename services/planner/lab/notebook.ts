import type { Structure } from '#lib/crystal/structure.ts';
import type { FileRef } from '#lib/store/file-store.ts';
import type { Choice, Findings, Plot } from '#lib/study/findings.ts';
import { QUANTITIES } from '#lib/study/quantities.ts';
import type { Answer, Check } from '#lib/study/result.ts';
import type { Built } from '#lib/tasks/building.ts';

/** An answer as a recipe gives it. Its material, step, unit and method are known from the notebook. */
export type Found = Pick<Answer, 'quantity' | 'value' | 'uncertainty' | 'at' | 'evidence'>;

export interface Conclusion {
  answers: Found[];
  checks: Check[];
  plots?: Plot[];
  /** The structure that the answers hold for, from which a later step can start. */
  structure?: Structure;
  /** In place of one structure: later steps run on each of these. */
  built?: Built[];
  /** Set when their cells are out of equilibrium on purpose. */
  strained?: boolean;
}

/** What one step did to one material: its settings, its procedure, its files and the checks made along the way. */
export class Notebook {
  methodName = 'geometry alone';
  /** A guess at one SCF calculation with the step's first settings. */
  scfCoreSeconds = 0;
  /** What the structure is held at. It qualifies every answer. */
  conditions: Answer['at'];
  readonly choices: Choice[] = [];
  readonly folder: string;

  readonly #heading: Pick<Findings, 'material' | 'step' | 'title'>;
  readonly #programs = new Set<string>();
  readonly #settings = new Set<string>();
  readonly #procedure = new Set<string>();
  readonly #files: Record<string, FileRef> = {};
  readonly #checks: (() => Check[])[] = [];

  constructor(heading: Pick<Findings, 'material' | 'step' | 'title'>) {
    this.#heading = heading;
    this.folder = `${heading.material}/${heading.step}`;
  }

  /** Adds sentences to the methods paragraph. One that is already there is not repeated. */
  describe(...sentences: string[]): void {
    for (const sentence of sentences) this.#procedure.add(sentence);
  }

  /** Settings that differ from those of an earlier stage are described as a change. */
  describeSettings(sentences: string[]): void {
    const changed = this.#settings.size > 0;
    for (const sentence of sentences.filter((sentence) => !this.#settings.has(sentence))) {
      this.#settings.add(sentence);
      this.describe(changed ? `From there on, ${sentence.charAt(0).toLowerCase()}${sentence.slice(1)}` : sentence);
    }
  }

  /** Names a program, in a sentence that opens the methods paragraph. */
  cite(sentence: string): void {
    this.#programs.add(sentence);
  }

  /** A setting that changes between stages is listed again, with the stage's name. */
  choose(choices: Choice[], stage?: string): void {
    for (const choice of choices) {
      const staged = stage ? `${choice.setting} (${stage})` : choice.setting;
      const earlier = this.choices.filter(({ setting }) => setting === choice.setting || setting === staged);
      if (earlier.some(({ value }) => value === choice.value)) continue;
      this.choices.push(earlier.length > 0 ? { ...choice, setting: staged } : choice);
    }
  }

  /** Files one calculation's inputs and outputs, and returns their paths. */
  file(label: string, files: Record<string, FileRef>): string[] {
    return Object.entries(files).map(([name, ref]) => {
      const path = `${this.folder}/${label}/${name}`;
      this.#files[path] = ref;
      return path;
    });
  }

  /** The checks are made when the step ends, so they can cover calculations that are still to come. */
  checkAtEnd(checks: () => Check[]): void {
    this.#checks.push(checks);
  }

  filesUnder(subfolder: string): Record<string, FileRef> {
    return Object.fromEntries(
      Object.entries(this.#files).map(([path, ref]) => [
        path.replace(this.folder, () => `${this.folder}/${subfolder}`),
        ref,
      ]),
    );
  }

  concluded({ answers, checks, plots = [], structure }: Conclusion): Findings {
    const { material, step } = this.#heading;
    return {
      ...this.#record(),
      answers: answers.map((found) => ({
        material,
        step,
        ...found,
        at: this.conditions ? { ...this.conditions, ...found.at } : found.at,
        unit: QUANTITIES[found.quantity].unit,
        method: this.methodName,
      })),
      checks: [...checks, ...this.#checks.flatMap((make) => make())],
      plots,
      structure,
      conditions: this.conditions,
    };
  }

  failed(failure: string): Findings {
    return {
      ...this.#record(),
      answers: [],
      plots: [],
      failure,
      checks: [{ name: 'step-completed', passed: false, detail: failure }],
    };
  }

  #record() {
    return {
      ...this.#heading,
      procedure: [...this.#programs, ...this.#procedure],
      choices: this.choices,
      files: this.#files,
    };
  }
}
