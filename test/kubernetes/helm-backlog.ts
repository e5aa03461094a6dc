import type { releaseOn } from './helm-release.ts';

/** KEDA does not run in the test cluster. This only lets the API server keep the chart's ScaledObjects. */
export const SCALED_OBJECTS = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'scaledobjects.keda.sh' },
  spec: {
    group: 'keda.sh',
    scope: 'Namespaced',
    names: { kind: 'ScaledObject', plural: 'scaledobjects' },
    versions: [
      {
        name: 'v1alpha1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
};

/** Reads a ScaledObject's figure from another pod, with the request and the sum of KEDA's nats-jetstream scaler. */
export async function backlogOf(release: ReturnType<typeof releaseOn>, component: string) {
  const { spec } = await release.get('scaledobject', `${release.name}-${component}`);
  const { natsServerMonitoringEndpoint, account, stream, consumer } = spec.triggers[0].metadata;
  const query = new URLSearchParams({ acc: account, consumers: 'true', config: 'true' });
  const named = (list, wanted: string) => list.find(({ name }) => name === wanted);
  return async (): Promise<number> => {
    const reply = await release.inClient('wget', '-qO-', `http://${natsServerMonitoringEndpoint}/jsz?${query}`);
    const streams = named(JSON.parse(reply).account_details, account).stream_detail;
    const { num_pending, num_ack_pending } = named(named(streams, stream).consumer_detail, consumer);
    return num_pending + num_ack_pending;
  };
}
