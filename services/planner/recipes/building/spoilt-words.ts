/** Properties that would quietly mean something else for a structure that was built. */

export const SPOILS_ENERGY = {
  words: /^energ(y|ies)$|stab|favo|in energy|relative energ/i,
  why: 'That could mean a surface, adsorption, formation or mixing energy, which Solido does not give. Say "total energy" for that of the whole cell.',
};

export const SPOILS_DIRECTNESS = {
  words: /direct/i,
  why: 'A supercell folds the bands, which can make an indirect gap look direct. Ask for the band gap alone.',
};

export const SPOILS_BULK = {
  words: /stress|pressure|xrd|diffract|bragg|powder/i,
  why: 'That is a property of the bulk crystal, and a slab has none. Leave the surface or its indices out.',
};
