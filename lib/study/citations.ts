export interface Citation {
  authors: string;
  title: string;
  /** Journal, volume, first page or article number, and year. */
  source: string;
  doi: string;
}

/** What `[@key]` refers to in procedure sentences, reasons and provenance. */
export const CITATIONS = {
  qe2009: {
    authors: 'P. Giannozzi et al.',
    title: 'QUANTUM ESPRESSO: a modular and open-source software project for quantum simulations of materials',
    source: 'J. Phys.: Condens. Matter 21, 395502 (2009)',
    doi: '10.1088/0953-8984/21/39/395502',
  },
  qe2017: {
    authors: 'P. Giannozzi et al.',
    title: 'Advanced capabilities for materials modelling with Quantum ESPRESSO',
    source: 'J. Phys.: Condens. Matter 29, 465901 (2017)',
    doi: '10.1088/1361-648X/aa8f79',
  },
  pbe: {
    authors: 'J. P. Perdew, K. Burke and M. Ernzerhof',
    title: 'Generalized gradient approximation made simple',
    source: 'Phys. Rev. Lett. 77, 3865 (1996)',
    doi: '10.1103/PhysRevLett.77.3865',
  },
  d3: {
    authors: 'S. Grimme, J. Antony, S. Ehrlich and H. Krieg',
    title:
      'A consistent and accurate ab initio parametrization of density functional dispersion correction (DFT-D) for the 94 elements H-Pu',
    source: 'J. Chem. Phys. 132, 154104 (2010)',
    doi: '10.1063/1.3382344',
  },
  d3bj: {
    authors: 'S. Grimme, S. Ehrlich and L. Goerigk',
    title: 'Effect of the damping function in dispersion corrected density functional theory',
    source: 'J. Comput. Chem. 32, 1456 (2011)',
    doi: '10.1002/jcc.21759',
  },
  sssp: {
    authors: 'G. Prandini, A. Marrazzo, I. E. Castelli, N. Mounet and N. Marzari',
    title: 'Precision and efficiency in solid-state pseudopotential calculations',
    source: 'npj Comput. Mater. 4, 72 (2018)',
    doi: '10.1038/s41524-018-0127-2',
  },
  'marzari-vanderbilt': {
    authors: 'N. Marzari, D. Vanderbilt, A. De Vita and M. C. Payne',
    title: 'Thermal contraction and disordering of the Al(110) surface',
    source: 'Phys. Rev. Lett. 82, 3296 (1999)',
    doi: '10.1103/PhysRevLett.82.3296',
  },
  'methfessel-paxton': {
    authors: 'M. Methfessel and A. T. Paxton',
    title: 'High-precision sampling for Brillouin-zone integration in metals',
    source: 'Phys. Rev. B 40, 3616 (1989)',
    doi: '10.1103/PhysRevB.40.3616',
  },
  'monkhorst-pack': {
    authors: 'H. J. Monkhorst and J. D. Pack',
    title: 'Special points for Brillouin-zone integrations',
    source: 'Phys. Rev. B 13, 5188 (1976)',
    doi: '10.1103/PhysRevB.13.5188',
  },
  birch: {
    authors: 'F. Birch',
    title: 'Finite elastic strain of cubic crystals',
    source: 'Phys. Rev. 71, 809 (1947)',
    doi: '10.1103/PhysRev.71.809',
  },
  seekpath: {
    authors: 'Y. Hinuma, G. Pizzi, Y. Kumagai, F. Oba and I. Tanaka',
    title: 'Band structure diagram paths based on crystallography',
    source: 'Comput. Mater. Sci. 128, 140 (2017)',
    doi: '10.1016/j.commatsci.2016.10.015',
  },
  spglib: {
    authors: 'A. Togo, K. Shinohara and I. Tanaka',
    title: 'Spglib: a software library for crystal symmetry search',
    source: 'Sci. Technol. Adv. Mater.: Methods 4, 2384822 (2024)',
    doi: '10.1080/27660400.2024.2384822',
  },
  sevennet: {
    authors: 'Y. Park, J. Kim, S. Hwang and S. Han',
    title:
      'Scalable parallel algorithm for graph neural network interatomic potentials in molecular dynamics simulations',
    source: 'J. Chem. Theory Comput. 20, 4857 (2024)',
    doi: '10.1021/acs.jctc.4c00190',
  },
  mace: {
    authors: 'I. Batatia et al.',
    title: 'A foundation model for atomistic materials chemistry',
    source: 'J. Chem. Phys. 163, 184110 (2025)',
    doi: '10.1063/5.0297006',
  },
  uma: {
    authors: 'B. M. Wood et al.',
    title: 'UMA: a family of universal models for atoms',
    source: 'arXiv:2506.23971 (2025)',
    doi: '10.48550/arXiv.2506.23971',
  },
  ase: {
    authors: 'A. H. Larsen et al.',
    title: 'The atomic simulation environment: a Python library for working with atoms',
    source: 'J. Phys.: Condens. Matter 29, 273002 (2017)',
    doi: '10.1088/1361-648X/aa680e',
  },
  tetrahedra: {
    authors: 'M. Kawamura, Y. Gohda and S. Tsuneyuki',
    title: 'Improved tetrahedron method for the Brillouin-zone integration applicable to response functions',
    source: 'Phys. Rev. B 89, 094515 (2014)',
    doi: '10.1103/PhysRevB.89.094515',
  },
  lowdin: {
    authors: 'P.-O. Löwdin',
    title:
      'On the non-orthogonality problem connected with the use of atomic wave functions in the theory of molecules and crystals',
    source: 'J. Chem. Phys. 18, 365 (1950)',
    doi: '10.1063/1.1747632',
  },
} as const satisfies Record<string, Citation>;

export type CitationKey = keyof typeof CITATIONS;

export const isCitationKey = (key: string): key is CitationKey => Object.hasOwn(CITATIONS, key);

/** For places with no list of references, such as a terminal. */
export const withoutCitations = (text: string): string =>
  text.replace(/ ?\[@([\w-]+)\]/g, (marker, key: string) => (isCitationKey(key) ? '' : marker));
