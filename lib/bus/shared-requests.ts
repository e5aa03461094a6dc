import type { TaskOutcome } from '../wire/generated/solido/v1/task_pb.ts';
import type { Bus } from './bus.ts';

interface Flight {
  outcome: Promise<TaskOutcome>;
  cancel: AbortController;
  waiting: number;
}

/** Lets callers with one key share one request, which is cancelled only when the last of them gives up. */
export function sharedRequests(request: Bus['request']): Bus['request'] {
  const flights = new Map<string, Flight>();

  return async (envelope, signal) => {
    signal.throwIfAborted();
    const land = (flight: Flight) => flights.get(envelope.key) === flight && flights.delete(envelope.key);
    const takeOff = (): Flight => {
      const cancel = new AbortController();
      return { cancel, waiting: 0, outcome: request(envelope, cancel.signal) };
    };
    const flight = flights.get(envelope.key) ?? takeOff();
    flights.set(envelope.key, flight);
    flight.waiting++;

    const gaveUp = Promise.withResolvers<never>();
    const giveUp = () => {
      if (--flight.waiting > 0) return gaveUp.reject(signal.reason);
      // The last caller waits for the cancellation to be carried out.
      land(flight);
      flight.cancel.abort(signal.reason);
    };
    signal.addEventListener('abort', giveUp);
    try {
      return await Promise.race([flight.outcome.finally(() => land(flight)), gaveUp.promise]);
    } finally {
      signal.removeEventListener('abort', giveUp);
    }
  };
}
