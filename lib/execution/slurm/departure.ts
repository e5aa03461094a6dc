/**
 * A command that runs its own services withdraws its tasks on any signal, which to them looks like a cancellation.
 * Only Ctrl-C means that: a lost login or a node's shutdown must not cost the jobs their place in the queue.
 */
export function watchDeparture(): { isLeaving(): boolean; close(): void } {
  let isLeaving = false;
  const note = () => {
    isLeaving = true;
  };
  // A first listener would keep the signal from ending the process.
  const handled = (['SIGHUP', 'SIGTERM'] as const).filter((name) => process.listenerCount(name) > 0);
  for (const name of handled) process.prependListener(name, note);
  return {
    isLeaving: () => isLeaving,
    close() {
      for (const name of handled) process.off(name, note);
    },
  };
}
