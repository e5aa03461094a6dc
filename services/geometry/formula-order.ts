import type { Composition } from '#lib/crystal/formula.ts';
import { entriesWith } from './library/entries.ts';

/** By rising Pauling electronegativity, as pymatgen tabulates it. */
const SEQUENCE = `Ar He Ne Fr Cs K Rb Ba Ra Na Sr Li Ca Ac La Tb Yb Ce Pm Pr Nd Sm Eu Gd Dy Y Ho Er Tm Lu Pu Am Cm
  Hf Th Mg Zr Np Sc U Pa Ta Ti Mn Be Nb Al Tl V Zn Cr Cd In Ga Fe Co Cu Re Si Tc Ni Ag Sn Hg Po Ge
  Bi B Sb Te Mo As P At H Ir Os Pd Rn Ru Pt Rh Pb W Au C Se S Xe I Br Kr N Cl O F`.split(/\s+/);

/** The library's order for a substance that it has, and otherwise the least electronegative first. */
export function inCustomaryOrder(composition: Composition): Composition {
  const [entry] = entriesWith(composition);
  const order = entry ? Object.keys(entry.composition) : SEQUENCE;
  return Object.fromEntries(Object.entries(composition).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
}
