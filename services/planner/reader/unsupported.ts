import type { Phrases } from './lexicon.ts';

/** Properties that people ask for and that no recipe gives. A recipe that takes one of these phrases overrides it. */
export const OTHER_PROPERTIES: Phrases = `(curie|neel|néel|debye|critical|transition|melting|boiling) (temperature|point)
  | melting | phonon [dispersion|spectrum|frequency|band structure|dos|density of state|mode] | vibrational [frequency|mode]
  | elastic (constant|tensor|modulus|moduli|property) | (shear|young|youngs) (modulus|moduli) | poisson ratio | hardness
  | surface (stress|tension) | c11 | c12 | c44 | force constant | (yield|tensile) strength
  | (surface|formation|cohesive|binding|adsorption|vacancy [formation]|defect [formation]|doping|substitution|mixing|segregation|cleavage|activation|migration
    |lattice|free|gibbs free|zero point|stacking fault|exfoliation|atomisation|relaxation|ionisation|magnetic|band|strain) energy
  | (energy|enthalpy|heat) of (formation|adsorption|mixing) | [formation] enthalpy | entropy | energy above [convex] hull | convex hull
  | energy difference | phase (diagram|transition) | transition pressure | stability | stable
  | [thermal|electrical|ionic|electronic] conductivity | resistivity | mobility | seebeck [coefficient] | superconductivity
  | thermal expansion [coefficient] | heat capacity | specific heat | dielectric (constant|function|tensor)
  | refractive index | optical (property|absorption|spectrum|spectra|gap|band gap) | absorption | raman | infrared
  | (neutron|electron) diffraction | work function | effective mass | fermi surface | exciton
  | band (offset|alignment) | electron affinity | (charge|electron|spin) density | bader charge | bond angle
  | diffusion [coefficient|barrier] | barrier | overpotential | voltage | piezoelectric
  | (magnetic|magnetocrystalline) anisotropy | magnetic susceptibility | molecular dynamics | compressibility`;

interface Condition {
  phrases: Phrases;
  why: string;
  /** A phrase that means its negation. */
  opposite?: string;
}

export const FIXED_U =
  'The values of U cannot be set. Say "with U" for the usual value of each element, or "without U".';
const LEAVE_OUT = 'Leave that out to get the result without it.';

/** Conditions that Solido cannot honour. Naming them gives a better message than an unknown word would. */
export const OTHER_CONDITIONS: Condition[] = [
  {
    phrases: '[+] (spin orbit [coupling|interaction|effect]|soc) | fully relativistic | noncollinear | non collinear',
    why: `Solido has no spin-orbit coupling or non-collinear spins. ${LEAVE_OUT}`,
    opposite: 'scalar relativistic',
  },
  {
    phrases: 'ueff | u eff | u j | u - j | (linear response|self consistent) [hubbard] u',
    why: FIXED_U,
  },
  {
    phrases: 'antiferromagnetic | antiferromagnet | anti ferromagnetic | afm | ferrimagnetic | paramagnetic',
    why: 'Solido treats only ferromagnetic and non-magnetic states. Ask for one of those.',
  },
  {
    phrases: '(room|finite|high|low|elevated|ambient) temperature | ambient condition | thermal',
    why: 'Solido calculates static crystals at 0 K. Leave the temperature out to get that result.',
  },
  {
    phrases:
      'doped | doping | dope | dopant | defect | impurity | substituted | substitute | replace | replaced | alloy',
    why: 'Say which atoms, as in "P-doped Si", "replace one O with N", "an O vacancy" or "an SQS of Cu0.5Au0.5 on fcc Cu".',
    opposite: 'pristine',
  },
  {
    phrases: 'interstitial | charged | divacancy | antisite',
    why: 'Solido builds single, neutral vacancies and substitutions. Attach a neutral structure with any other defect.',
    opposite: 'pristine',
  },
  {
    phrases: 'strained | [uniaxial|biaxial|tensile|compressive|epitaxial] strain | uniaxial | biaxial',
    why: 'Give the size and direction of the strain, as in "strained by 2% along c".',
    opposite: 'pristine',
  },
  {
    phrases: `monolayer | bilayer | single layer | 2d | [thin] film | interface | nanowire | nanotube
      | nanoparticle | cluster | isolated | gas | liquid | amorphous | graphene | conventional cell`,
    why: 'Solido does not build that. Attach the structure that you mean as a file.',
  },
  { phrases: 'molecule', why: 'Which molecule? Write it as in "the ethanol molecule" or "SMILES CCO".' },
  {
    phrases: 'icsd | csd | optimade | database',
    why: 'Name OQMD, the Materials Project, COD or "OPTIMADE provider NAME", or attach the structure.',
  },
  {
    phrases: 'vasp | abinit | castep | cp2k | gpaw | wien2k | siesta | lammps | gw | g0w0 | tddft | rpa | dmft',
    why: 'Solido calculates with DFT in Quantum ESPRESSO, or with a machine-learned potential. Ask for one of those.',
  },
  {
    phrases: '[dft] (d2|d4) | tkatchenko scheffler | mbd | xdm',
    why: 'The dispersion corrections are D3(BJ) and D3(0). Ask for one of those.',
  },
  {
    phrases: 'norm conserving | ultrasoft | paw | pseudodojo | oncv | gbrv | sssp (efficiency|precision)',
    why: 'Solido uses the SSSP pseudopotentials that its protocol names. Leave the choice out.',
  },
  {
    phrases: 'conv thr | mixing [beta] | nbnd | tetrahedron | tetrahedra | fixed occupation',
    why: 'Solido sets that by rule. Leave it out, or ask for the precise protocol.',
  },
  {
    phrases:
      '(dense|denser|fine|finer|coarse|coarser|higher|large|larger|[sufficiently] high) (k|kpoint|mesh|grid|cutoff)',
    why: 'Give the value, as in "a 12x12x12 mesh" or "a 60 Ry cutoff", or ask for the precise protocol.',
  },
  {
    phrases: 'oxide | nitride | carbide | sulfide | sulphide | fluoride | chloride | hydride | silicide | boride',
    why: 'The name does not fix one compound. What is its formula?',
  },
  {
    phrases: '(per|one) (formula unit|f . u .|fu|mole|mol|[unit] cell)',
    why: 'Energies and volumes are given per atom, and moments per cell. Leave that out.',
  },
  {
    phrases: 'experiment | experimental [value|data] | literature [value]',
    why: 'Solido holds no measured properties to compare with. Leave that out; "experimental geometry" skips the relaxation.',
  },
  {
    phrases: 'at ((gamma|Γ|x|l|m) point|Γ)',
    why: 'Solido gives the smallest gap and the smallest direct gap, wherever they lie. Leave the point out.',
  },
  {
    phrases: 'at (what|which) (pressure|volume|lattice constant) | under stress',
    why: 'Solido calculates at pressures that you list, and searches for none. At which, in GPa?',
  },
  {
    phrases: 'round | rounded | decimal place | significant (figure|digit)',
    why: 'Solido chooses the digits of each answer itself. Leave that out.',
  },
  {
    phrases: '(Γ|gamma|g) [-|→] (x|l|m|k|w)',
    why: "Solido follows the standard path for the crystal's symmetry. Leave the path out.",
  },
  {
    phrases: 'before and after | after (computing|calculating|finding|getting) | as (metal|insulator|semiconductor)',
    why: 'Solido cannot follow that instruction. Name the steps in order, joined by "then", and leave the rest to its rules.',
  },
];
