/** Elements that take electrons from metals, in ascending order of Pauling electronegativity. */
const NONMETALS = 'Si Ge B Sb Te As P H C Se S I Br N Cl O F'.split(' ');
const NOBLE_GASES = 'He Ne Ar Kr Xe Rn'.split(' ');

export const isMetal = (element: string): boolean => !NONMETALS.includes(element) && !NOBLE_GASES.includes(element);

export const mostElectronegative = (elements: string[]): string | undefined =>
  NONMETALS.findLast((element) => elements.includes(element));
