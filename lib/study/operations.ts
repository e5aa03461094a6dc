import { z } from 'zod';

const three = <T>(item: z.ZodType<T>) => z.tuple([item, item, item]);
const repeats = three(z.int().min(1).max(50));
const percent = z.number().min(-50).max(100);
const given = (...options: unknown[]) => options.filter((option) => option !== undefined).length;
const isSymmetric = (rows: number[][]) => rows.every((row, i) => row.every((entry, j) => entry === rows[j]?.[i]));

/** Of the conventional cell of a bulk crystal. A cell that has vacuum or fixed atoms is repeated as it is. */
const supercell = repeats.optional().describe('repeats of the conventional cell; by default enough for 8 Å each way');

/**
 * The options of each way to build structures from a structure. They serve as a study step's options, a task's input
 * and the flags of `solido structure`.
 */
export const OPERATIONS = {
  supercell: z.strictObject({
    repeats: z
      .union(
        [repeats, three(three(z.int().min(-50).max(50)))],
        'give three whole numbers from 1 to 50, or three rows of three',
      )
      .describe('three repeats, or a matrix with a new vector in each row'),
    of: z.enum(['conventional', 'primitive', 'given']).default('conventional').describe('which cell is repeated'),
  }),
  strain: z
    .strictObject({
      volume: percent.optional().describe('change of volume, %'),
      axes: three(percent).optional().describe("change of the conventional cell's a, b and c, %"),
      tensor: three(three(percent)).optional().describe('Cartesian strain tensor, %'),
    })
    .refine(
      ({ volume, axes, tensor }) => given(volume, axes, tensor) === 1,
      'give exactly one of volume, axes and tensor',
    )
    .refine(({ tensor }) => !tensor || isSymmetric(tensor), 'the tensor must be symmetric'),
  vacancy: z.strictObject({
    element: z.string().optional().describe('by default each element in turn'),
    supercell,
  }),
  substitution: z.strictObject({
    element: z.string().describe('the element that is put in'),
    replaces: z.string().optional().describe('by default each element in turn'),
    supercell,
  }),
  slab: z
    .strictObject({
      miller: three(z.int().min(-12).max(12)).optional().describe('of the conventional cell'),
      maxIndex: z.int().min(1).max(4).optional().describe('all distinct facets up to this index, in place of one'),
      layers: z.int().min(1).max(100).optional().describe('atomic planes; by default enough for 10 Å'),
      vacuum: z.number().min(8).max(100).default(15).describe('Å'),
      frozenLayers: z.int().min(0).default(0).describe('atomic planes held fixed, from the bottom'),
      termination: z.string().optional().describe('the formula of the top plane; by default each distinct one'),
      repeats: z
        .tuple([z.int().min(1).max(20), z.int().min(1).max(20)])
        .optional()
        .describe('of the surface cell'),
    })
    .refine(({ miller, maxIndex }) => given(miller, maxIndex) === 1, 'give exactly one of miller and maxIndex')
    .refine(({ miller }) => !miller || miller.some(Boolean), 'the Miller indices cannot all be 0'),
  adsorbate: z.strictObject({
    molecule: z.string().describe('a formula such as O, OH or CO, a name, or SMILES'),
    coverage: z
      .number()
      .positive()
      .max(1)
      .optional()
      .describe('adsorbates per atom of the top plane; by default one in the cell'),
    site: z.enum(['top', 'bridge', 'hollow', 'fcc', 'hcp']).optional().describe('by default each distinct one'),
  }),
  sqs: z.strictObject({
    sublattices: z
      .record(z.string(), z.record(z.string(), z.number().positive().max(1)))
      .describe('for each element to replace, the fractions that take its sites; "vacancy" is one of them'),
    supercell: repeats
      .optional()
      .describe('repeats of the primitive cell; by default a small cell that fits the fractions'),
    seed: z.int().min(0).default(1),
  }),
};
export type OperationName = keyof typeof OPERATIONS;
export type OptionsOf<Name extends OperationName> = z.infer<(typeof OPERATIONS)[Name]>;

export const XrdOptions = z.strictObject({
  radiation: z
    .union(
      [z.enum(['Cu', 'Mo', 'Co', 'Cr', 'Fe', 'Ag']), z.number().min(0.1).max(5)],
      'give Cu, Mo, Co, Cr, Fe, Ag or 0.1 to 5 Å',
    )
    .default('Cu')
    .describe('an anode, for its Kα line, or a wavelength in Å'),
  range: z
    .tuple([z.number().min(0), z.number().max(180)])
    .refine(([from, to]) => from < to, 'the range must run from the smaller angle to the larger')
    .default([10, 90])
    .describe('2θ, degrees'),
});
export type XrdOptions = z.infer<typeof XrdOptions>;
