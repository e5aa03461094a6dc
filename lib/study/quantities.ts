/** Everything that an answer can be about: its name in prose, its unit, and the decimals worth showing. */
export const QUANTITIES = {
  energy_per_atom: { label: 'Energy per atom', unit: 'eV', decimals: 4 },
  volume_per_atom: { label: 'Volume per atom', unit: 'Å^3', decimals: 3 },
  lattice_a: { label: 'Lattice constant a', unit: 'Å', decimals: 4 },
  lattice_b: { label: 'Lattice constant b', unit: 'Å', decimals: 4 },
  lattice_c: { label: 'Lattice constant c', unit: 'Å', decimals: 4 },
  c_over_a: { label: 'Axial ratio c/a', unit: '', decimals: 4 },
  lattice_alpha: { label: 'Cell angle α', unit: '°', decimals: 2 },
  lattice_beta: { label: 'Cell angle β', unit: '°', decimals: 2 },
  lattice_gamma: { label: 'Cell angle γ', unit: '°', decimals: 2 },
  pressure: { label: 'Pressure', unit: 'GPa', decimals: 2 },
  max_force: { label: 'Largest force', unit: 'eV/Å', decimals: 4 },
  bulk_modulus: { label: 'Bulk modulus', unit: 'GPa', decimals: 1 },
  bulk_modulus_derivative: { label: 'Pressure derivative of the bulk modulus', unit: '', decimals: 2 },
  converged_ecutwfc: { label: 'Converged wavefunction cutoff', unit: 'Ry', decimals: 0 },
  converged_k_mesh: { label: 'Converged k-point mesh', unit: '', decimals: 0 },
  convergence_error: { label: 'Energy error', unit: 'meV/atom', decimals: 2 },
  band_gap: { label: 'Band gap', unit: 'eV', decimals: 3 },
  band_gap_kind: { label: 'Kind of gap', unit: '', decimals: 0 },
  direct_band_gap: { label: 'Smallest direct gap', unit: 'eV', decimals: 3 },
  fermi_energy: { label: 'Fermi energy', unit: 'eV', decimals: 3 },
  dos_at_fermi_level: { label: 'Density of states at the Fermi level', unit: 'states/eV/atom', decimals: 3 },
  total_magnetization: { label: 'Total magnetisation', unit: 'μB', decimals: 2 },
  absolute_magnetization: { label: 'Absolute magnetisation', unit: 'μB', decimals: 2 },
  magnetic_order: { label: 'Magnetic state', unit: '', decimals: 0 },
} as const;

export type Quantity = keyof typeof QUANTITIES;
