import { drawPlot, writeReport } from '#lib/tasks/report.ts';
import { handle, type ServiceFactory } from '#lib/tasks/service.ts';
import { writeFolder } from './folder.ts';
import { plotCsv } from './plot/csv.ts';
import { plotSvg } from './plot/svg.ts';

export const createService: ServiceFactory = ({ files }) => ({
  handlers: [
    handle(drawPlot, async (plot) => {
      const [svg, csv] = await Promise.all([plotSvg(plot).then((text) => files.put(text)), files.put(plotCsv(plot))]);
      return { svg, csv };
    }),
    handle(writeReport, (record) => writeFolder(record, files)),
  ],
});
