import { z } from 'zod';
import { geometryOption } from '../geometry-option.ts';

export const options = z.strictObject({ geometry: geometryOption });
