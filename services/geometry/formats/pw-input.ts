/** The format is that of https://www.quantum-espresso.org/Doc/INPUT_PW.html. */

import { momentFromAngles } from '#lib/crystal/moments.ts';
import { type Mat3, norm, scale, triple } from '#lib/crystal/vector.ts';
import { Rejection } from '#lib/errors.ts';
import { evaluate } from '#lib/qe/arithmetic.ts';
import { bravaisLattice, type Shape } from '#lib/qe/bravais.ts';
import { readNamelist } from '#lib/qe/namelist-reader.ts';
import { ANGSTROM_PER_BOHR } from '#lib/units.ts';
import type { FileStructure, Format } from './file-structure.ts';
import { checkAtomCount, checkCell } from './limits.ts';
import { expected } from './lines.ts';
import { decimalOf, refuseCutCoordinate } from './numbers.ts';
import { atomsOf, type Card, cardsIn, cellOf, rowsOf, speciesOfLabel } from './pw-cards.ts';
import { pwGroup, wyckoffAtoms } from './pw-space-group.ts';
import { withStartingMoments } from './pw-starting-moments.ts';

type System = ReturnType<typeof systemOf>;

function systemOf(text: string) {
  const values = readNamelist(text, 'SYSTEM');
  if (!values) throw new Rejection('It has no &SYSTEM namelist. Add it, or copy the file again if it is truncated.');
  function number(name: string): number | undefined {
    const written = values?.get(name.toLowerCase());
    const value = decimalOf(written ?? '');
    if (written && value === undefined)
      throw new Rejection(`${name} is "${written}", which is not a number. Correct it.`);
    return value;
  }
  function positive(name: string): number {
    const value = number(name);
    if (!value || value < 0)
      throw new Rejection(`&SYSTEM needs a positive ${name}, and has ${value ?? 'none'}. Set it.`);
    return value;
  }
  const flag = (name: string, otherwise = false) => /^\.?t/i.test(values.get(name) ?? String(otherwise));
  return { number, positive, flag };
}

function onlyCard(cards: Card[], name: string): Card {
  const [card, again] = cards.filter((each) => each.name === name);
  if (!card) throw new Rejection(`It has no ${name} card. Add it, or copy the file again if it is truncated.`);
  if (again) throw new Rejection(`It has a second ${name} card on line ${again.heading.number}. Keep only one.`);
  return card;
}

/** The cell, the conventional cell that Wyckoff positions refer to, and the lattice parameter, all in Å. */
function latticeOf(system: System, ibrav: number, cards: Card[]): { cell: Mat3; conventional: Mat3; alat: number } {
  const usesAbc = Boolean(system.number('A'));
  if (usesAbc && system.number('celldm(1)')) throw new Rejection('It sets both celldm(1) and A. Keep only one.');
  const lengthOfA = () => (usesAbc ? system.positive('A') : system.positive('celldm(1)') * ANGSTROM_PER_BOHR);
  if (ibrav === 0) {
    const card = onlyCard(cards, 'CELL_PARAMETERS');
    const alat = usesAbc || system.number('celldm(1)') ? lengthOfA() : undefined;
    if (alat && /^(bohr|angstrom)/.test(card.option)) {
      throw new Rejection(
        `It sets ${usesAbc ? 'A' : 'celldm(1)'} and gives CELL_PARAMETERS in ${card.option}, which pw.x refuses too. Keep only one scale.`,
      );
    }
    const cell = cellOf(card, alat);
    return { cell, conventional: cell, alat: alat ?? norm(cell[0]) };
  }
  if (cards.some(({ name }) => name === 'CELL_PARAMETERS'))
    throw new Rejection(`It has both ibrav = ${ibrav} and CELL_PARAMETERS. Set ibrav = 0, or remove the card.`);
  const alat = lengthOfA();
  const { cell, conventional } = bravaisLattice(ibrav, (name: Shape, index) => {
    if (name.startsWith('cos')) return system.number(usesAbc ? name : `celldm(${index})`) ?? 0;
    return usesAbc ? system.positive(name.toUpperCase()) / alat : system.positive(`celldm(${index})`);
  });
  const scaled = (vectors: Mat3) => triple((i) => scale(vectors[i], alat));
  return { cell: scaled(cell), conventional: scaled(conventional), alat };
}

function groupOf(system: System, positions: Card) {
  const number = system.number('space_group');
  if (Boolean(number) !== (positions.option === 'crystal_sg'))
    throw new Rejection('space_group and ATOMIC_POSITIONS crystal_sg go together, and it has only one. Add the other.');
  if (!number) return undefined;
  const [uniqueB, rhombohedral] = [system.flag('uniqueb'), system.flag('rhombohedral', true)];
  const group = pwGroup({ number, uniqueB, rhombohedral, origin: system.number('origin_choice') ?? 1 });
  const ibrav = system.number('ibrav') ?? group.ibrav;
  if (ibrav !== group.ibrav)
    throw new Rejection(`space_group = ${number} means ibrav = ${group.ibrav}, not ${ibrav}. Remove ibrav.`);
  return group;
}

/** By lower-case label, since letter case means nothing in an element's symbol. */
function speciesIn(system: System, card: Card) {
  const isNoncollinear = system.flag('noncolin');
  const isPolarised = isNoncollinear || (system.number('nspin') ?? 1) > 1;
  const listed = rowsOf(card, system.positive('ntyp')).map((row, i) => {
    const [label = '', , pseudopotential] = row.words;
    if (!pseudopotential) throw expected(row, 'a label, a mass and a pseudopotential');
    const read = (name: string, applies: boolean) => (applies && system.number(`${name}(${i + 1})`)) || 0;
    const start = momentFromAngles(
      read('starting_magnetization', isPolarised),
      read('angle1', isNoncollinear),
      read('angle2', isNoncollinear),
    );
    return { label, species: speciesOfLabel(label, pseudopotential, row.number), start };
  });
  return (label: string) =>
    listed.find((each) => each.label === label) ??
    listed.find((each) => each.label.toLowerCase() === label.toLowerCase());
}

function readPwInput(text: string): FileStructure {
  const system = systemOf(text);
  const count = system.positive('nat');
  checkAtomCount(count);
  const cards = cardsIn(text.split('\n'));
  const positions = onlyCard(cards, 'ATOMIC_POSITIONS');
  const group = groupOf(system, positions);
  const ibrav = group?.ibrav ?? system.number('ibrav');
  if (ibrav === undefined) throw new Rejection('&SYSTEM has no ibrav. Set it.');
  const { cell, conventional, alat } = latticeOf(system, ibrav, cards);
  checkCell(cell);

  const rows = rowsOf(positions, count);
  const surplus = positions.rows[count];
  if (surplus && evaluate(surplus.words[3] ?? '') !== undefined)
    throw new Rejection(`Line ${surplus.number} holds another atom, though nat = ${count}. Correct nat, or remove it.`);
  for (const { name, rows } of cards.slice(-1)) {
    const from = Number(name === 'ATOMIC_POSITIONS');
    refuseCutCoordinate(
      text,
      rows.flatMap(({ words }) => words.slice(from, from + 3)),
    );
  }
  const atoms = group ? wyckoffAtoms(rows, group.setting, cell, conventional) : atomsOf(positions, count, cell, alat);
  const speciesNamed = speciesIn(system, onlyCard(cards, 'ATOMIC_SPECIES'));
  const typed = atoms.map(({ row, ...atom }) => {
    const type = speciesNamed(row.words[0] ?? '');
    if (!type)
      throw new Rejection(`"${row.words[0]}" on line ${row.number} is not in ATOMIC_SPECIES. Check its spelling.`);
    return { site: { ...type.species, ...atom, occupancy: 1 }, start: type.start };
  });
  const { sites, notes } = withStartingMoments(
    typed.map(({ site }) => site),
    typed.map(({ start }) => start),
  );
  notes.push('Only its structure is used, and none of its settings.');
  return { lattice: cell, sites, notes, charge: system.number('tot_charge') };
}

export const pwInput: Format = {
  name: 'a pw.x input',
  recognises: (text) => /^[ \t]*&(system|control)\b/im.test(text),
  read: readPwInput,
};
