import { elementsOf } from '#lib/crystal/structure.ts';
import { Rejection } from '#lib/errors.ts';
import { chooseSettings, composeInput, proposeRemedy } from '#lib/tasks/dft-input.ts';
import { handle, type ServiceFactory } from '#lib/tasks/service.ts';
import { choose } from './choose.ts';
import { compose, irreducibleKPoints } from './compose.ts';
import { runCoreSeconds, scfCoreSeconds } from './estimate.ts';
import { PROTOCOLS } from './protocols.ts';
import { pseudopotentialShelf } from './pseudopotentials.ts';
import { remedyFor } from './remedies.ts';

/** pw.x is compiled for no more. */
const MOST_SPECIES = 10;

export const createService: ServiceFactory = ({ config, files }) => {
  const pseudopotentialFor = pseudopotentialShelf(config, files);
  return {
    handlers: [
      handle(chooseSettings, async (situation) => {
        const { structure, method } = situation;
        const elements = elementsOf(structure);
        if (elements.length > MOST_SPECIES)
          throw new Rejection(`The structure has ${elements.length} elements, and pw.x takes at most ${MOST_SPECIES}.`);
        const { table } = PROTOCOLS[method.protocol];
        const chosen = choose(
          situation,
          await Promise.all(elements.map((element) => pseudopotentialFor(table, element))),
        );
        return { ...chosen, coreSeconds: scfCoreSeconds(structure, chosen.settings) };
      }),
      handle(composeInput, ({ structure, settings, calculation }) => {
        const input = compose(structure, settings, calculation);
        return {
          input,
          irreducibleKPoints: irreducibleKPoints(input.kPoints, settings),
          coreSeconds: runCoreSeconds(input, settings),
        };
      }),
      handle(proposeRemedy, ({ input, failure, timesSeen, lastGeometry }) =>
        remedyFor(input, failure, timesSeen, lastGeometry),
      ),
    ],
  };
};
