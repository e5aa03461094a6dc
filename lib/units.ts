// CODATA 2018, the values Quantum ESPRESSO itself uses. Inside Solido, units are eV, Å and μB.
export const EV_PER_HARTREE = 27.211386245988;
export const EV_PER_RYDBERG = EV_PER_HARTREE / 2;
export const ANGSTROM_PER_BOHR = 0.529177210903;
export const GPA_PER_EV_PER_CUBIC_ANGSTROM = 160.2176634;
export const KBAR_PER_GPA = 10;
