import { Rejection } from '#lib/errors.ts';
import type { Choice } from '#lib/study/findings.ts';
import { type Method, type MethodRequest, methodName } from '#lib/study/method.ts';

const DFT_ONLY = [
  'ecutwfc',
  'ecutrho',
  'kSpacing',
  'kMesh',
  'smearing',
  'degauss',
  'spin',
  'hubbard',
  'preRelax',
] as const;

/** Fills in the defaults. `potential` may still be `auto`. */
export function completeMethod(request: MethodRequest): Method {
  const { engine = 'dft', protocol = 'balanced', functional, potential = 'auto' } = request;
  if (functional && functional.toUpperCase() !== 'PBE') {
    throw new Rejection(
      `Solido cannot use the functional "${functional}": its pseudopotentials and its potential are made for PBE. Would PBE do, with or without the D3 dispersion correction?`,
    );
  }
  if (request.kMesh && request.kSpacing)
    throw new Rejection('Both a k-point mesh and a k-point spacing are given. Which should hold?');
  const dispersion = request.dispersion ?? (functional && protocol !== 'reference' ? 'none' : 'd3bj');
  return { ...request, engine, protocol, functional: 'PBE', dispersion, potential };
}

/** A setting that no calculation would use is a part of the request that would be dropped. */
export function refuseDftSettings(request: MethodRequest | undefined): void {
  const unused = DFT_ONLY.find((key) => request?.[key] !== undefined);
  if (unused)
    throw new Rejection(
      `The setting "${unused}" is for pw.x, but the machine-learned potential was asked for. Which do you want?`,
    );
}

export function methodChoice(method: Method): Choice {
  const reasons = {
    none: 'As requested; a functional that is named gets no dispersion correction unless it asks.',
    d3zero: 'As requested.',
    d3bj:
      method.protocol === 'reference'
        ? 'The reference protocol has D3(BJ) unless told not to, even when a functional is named.'
        : 'The default: PBE alone lacks the dispersion forces that D3 adds.',
  };
  return { setting: 'Method', value: methodName(method), reason: reasons[method.dispersion] };
}
