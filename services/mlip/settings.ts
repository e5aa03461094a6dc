import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Config } from '#lib/config.ts';
import { isInstalled } from '#lib/engines/install.ts';
import { Rejection } from '#lib/errors.ts';

const DEVICES = ['auto', 'cpu', 'cuda'] as const;
export type Device = (typeof DEVICES)[number];

export interface Settings extends Pick<Config, 'home' | 'offline'> {
  device: Device;
  /** Whether this machine runs potentials with the CUDA build of PyTorch. */
  cuda: boolean;
  /** For downloaded weights, and for what is derived from any weights. */
  folder: string;
  /** The list of the user's own checkpoints. */
  checkpointsFile: string | undefined;
  hub: { url: string; token: string | undefined; cache: string };
  mace: { url: string; cache: string };
}

export function readSettings(config: Config, env = process.env): Settings {
  const { home, offline } = config;
  // The CUDA builds are several GB, so a GPU alone is no reason to install one.
  const hasCudaBuild = (['python', 'mace', 'uma'] as const).some((name) => isInstalled(`${name}-cuda`, config));
  const device = DEVICES.find((each) => each === (env.SOLIDO_DEVICE || 'auto').toLowerCase());
  if (!device) throw new Rejection(`SOLIDO_DEVICE is "${env.SOLIDO_DEVICE}". Set it to auto, cpu or cuda.`);
  const hasGpu = existsSync('/dev/nvidiactl') && !['', '-1'].includes(env.CUDA_VISIBLE_DEVICES ?? 'all');
  const usual = join(home, 'potentials.yaml');
  const cache = join(homedir(), '.cache');
  return {
    home,
    offline,
    device,
    cuda: device === 'cuda' || (device === 'auto' && hasGpu && hasCudaBuild),
    folder: join(home, 'potentials'),
    checkpointsFile: env.SOLIDO_POTENTIALS ? resolve(env.SOLIDO_POTENTIALS) : [usual].find(existsSync),
    hub: {
      url: env.HF_ENDPOINT || 'https://huggingface.co',
      token: env.HF_TOKEN || undefined,
      cache: env.FAIRCHEM_CACHE_DIR || join(cache, 'fairchem'),
    },
    mace: {
      url: env.SOLIDO_MACE_URL || 'https://github.com/ACEsuit',
      cache: join(env.XDG_CACHE_HOME || cache, 'mace'),
    },
  };
}
