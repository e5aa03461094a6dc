import { bandStructure } from './band-structure/recipe.ts';
import { builders, structure } from './building/recipe.ts';
import { convergence } from './convergence/recipe.ts';
import { densityOfStates } from './density-of-states/recipe.ts';
import { equationOfState } from './equation-of-state/recipe.ts';
import type { Recipe } from './recipe.ts';
import { relax } from './relax/recipe.ts';
import { singlePoint } from './single-point/recipe.ts';
import { xrd } from './xrd/recipe.ts';

export const RECIPES: Recipe[] = [
  singlePoint,
  relax,
  convergence,
  equationOfState,
  bandStructure,
  densityOfStates,
  structure,
  ...builders,
  xrd,
];
