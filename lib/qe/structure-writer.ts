import { elementOf } from '../crystal/elements.ts';
import { rightHanded } from '../crystal/handedness.ts';
import { meshFor } from '../crystal/k-mesh.ts';
import { isAlongZ, isMagnetic, kindsOf, momentOf } from '../crystal/moments.ts';
import type { Site, Structure } from '../crystal/structure.ts';
import { norm } from '../crystal/vector.ts';
import { defined } from '../errors.ts';
import { geometryCards, type Namelist, writeNamelist } from './pw-input.ts';

/** In 1/Å. */
const K_SPACING = 0.2;
const DEGREE = Math.PI / 180;

/** Since QE 7.3, starting values are moments in μB if one of them is 1 or more. */
function magnetismOf(species: Site[]): Namelist {
  if (!species.some(isMagnetic)) return {};
  const isCollinear = species.every(isAlongZ);
  const entries = species.flatMap((site, i): [string, number][] => {
    const [x, y, z] = momentOf(site);
    if (isCollinear) return [[`starting_magnetization(${i + 1})`, z]];
    return [
      [`starting_magnetization(${i + 1})`, norm([x, y, z])],
      [`angle1(${i + 1})`, Math.atan2(Math.hypot(x, y), z) / DEGREE],
      [`angle2(${i + 1})`, Math.atan2(y, x) / DEGREE],
    ];
  });
  return { ...(isCollinear ? { nspin: 2 } : { noncolin: true }), ...Object.fromEntries(entries) };
}

/** A pw.x input that lacks only its cutoffs and the real names of its pseudopotentials. Each moment has its own species. */
export function writePwStructure(given: Structure, title: string): string {
  const structure = rightHanded(given);
  const kinds = kindsOf(structure.sites.map(({ fixed: _, ...site }) => site));
  const species = [...new Set(kinds)].map((kind) => defined(structure.sites[kinds.indexOf(kind)]));
  const names = species.map((site) => {
    const alike = species.filter(({ element }) => element === site.element);
    return alike.length > 1 ? `${site.element}${alike.indexOf(site) + 1}` : site.element;
  });
  const cards = [
    'ATOMIC_SPECIES',
    ...species.map(({ element }, i) => `  ${names[i]} ${elementOf(element).mass} ${element}.upf`),
    ...geometryCards(
      structure,
      { mesh: meshFor(structure.lattice, K_SPACING), shifted: false },
      kinds.map((kind) => defined(names[kind - 1])),
    ),
  ];
  return [
    writeNamelist('CONTROL', { calculation: 'scf', title: title.slice(0, 70) }),
    writeNamelist('SYSTEM', { ibrav: 0, nat: kinds.length, ntyp: species.length, ...magnetismOf(species) }),
    writeNamelist('ELECTRONS', {}),
    `${cards.join('\n')}\n`,
  ].join('');
}
