import { createInterface } from 'node:readline';
import { defined } from '#lib/errors.ts';
import { PwLog } from '#lib/qe/pw-log.ts';
import type { FileRef } from '#lib/store/file-store.ts';
import { findBandEdges, fitEquationOfState, readBands, readDensityOfStates, readRun } from '#lib/tasks/analyzer.ts';
import { handle, type ServiceFactory } from '#lib/tasks/service.ts';
import { bandEdges } from './band-edges.ts';
import { densityOfStates } from './density-of-states.ts';
import { diagnose, explain } from './diagnose.ts';
import { groundStateOf, topBandIsOccupied } from './ground-state.ts';

export const createService: ServiceFactory = ({ files }) => {
  const textOf = async (ref: FileRef) => (await files.read(ref)).toString();
  const dataOf = async (ref: FileRef) => (await import('#lib/qe/pw-xml.ts')).parsePwXml(await textOf(ref));

  return {
    handlers: [
      handle(readRun, async ({ structure, log: logRef, xml, exitCode }) => {
        const log = new PwLog();
        for await (const line of createInterface(files.stream(logRef))) log.read(line);
        const failed = (diagnosis: ReturnType<typeof explain>) => ({
          diagnosis,
          lastGeometry: log.lastGeometryOf(structure),
        });
        const diagnosis = diagnose(log, exitCode);
        if (diagnosis || !xml) return failed(diagnosis ?? explain('truncated', 'no XML file'));

        const data = await dataOf(xml);
        if (data.exitStatus !== 0) return failed(explain('input-error', `exit status ${data.exitStatus}`));
        if (log.scfIterations === 0) return {};
        return topBandIsOccupied(data)
          ? failed(explain('too-few-bands'))
          : { groundState: groundStateOf(data, structure) };
      }),
      handle(fitEquationOfState, async ({ points, usePressure }) =>
        (await import('./birch-murnaghan.ts')).fitBirchMurnaghan(points, usePressure),
      ),
      handle(findBandEdges, async ({ runs, totalMagnetization }) => {
        const data = await Promise.all(runs.map(dataOf));
        return bandEdges(
          data.map(({ states }) => states),
          defined(data[0]).electrons,
          totalMagnetization,
        );
      }),
      handle(readBands, async ({ xml }) => (await dataOf(xml)).states.map(({ energies }) => energies)),
      handle(readDensityOfStates, async (run) => {
        const names = Object.entries(run.files).filter(([name]) => name === 'projwfc.out' || name.includes('.pdos_'));
        const texts = await Promise.all(names.map(async ([name, ref]) => [name, await textOf(ref)]));
        return densityOfStates(Object.fromEntries(texts), await dataOf(defined(run.files['pw.xml'])));
      }),
    ],
  };
};
