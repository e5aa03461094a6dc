import { findInLibrary } from '../../services/geometry/find.ts';

export const crystal = (formula, phase = undefined) => findInLibrary({ formula, phase }).structure;
