# docs/kubernetes.md explains these. As they stand, they give a trial with its own servers and one class of CPU workers.

# Built from infra/images/Dockerfile.
image: solido:0.1.0
imagePullPolicy: IfNotPresent
imagePullSecrets: []

# The file of resource classes (docs/execution.md). The chart adds what Jobs need to reach the file store.
execution:
  classes: {}

# Settings of every Solido pod. Those under "services", "localWorkers" and "workers" are laid over them.
pods:
  replicas: 1
  cores: 1
  resources:
    requests: { cpu: 50m, memory: 256Mi }
    limits: { memory: 2Gi }
  nodeSelector: {}
  tolerations: []
  affinity: {}
  annotations: {}
  env: []
  volumes: []
  volumeMounts: []
  securityContext: { runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001 }
  # How long a pod that is told to stop goes on with the tasks in hand, before it hands them back.
  drainSeconds: 20

services:
  planner: {}
  geometry: {}
  dft-input: {}
  analyzer: {}
  report: {}

# Workers that calculate in their own pod, as those of a class with "executor: local" do.
localWorkers:
  cores: 2
  drainSeconds: 300
  resources:
    requests: { memory: 2Gi } # and as many CPUs as "cores"
    limits: { memory: 8Gi }

# By the name of the class. "autoscaling: { minReplicas: 0, maxReplicas: 8 }" hands the replicas over to KEDA.
workers: {}

# An idle pod in which to run the solido command.
client:
  enabled: true

keda:
  namespace: keda
  pollingSeconds: 15
  cooldownSeconds: 300

# Each server is bundled unless "external" names a Secret of yours.
nats:
  external: {} # secret (with the key "url"); for KEDA also monitoringEndpoint and account
  image: nats:2.14.0-alpine
  storage: 5Gi
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 1Gi }
database:
  external: {} # secret (with the key "url")
  image: postgres:18.6
  storage: 10Gi
  resources:
    requests: { cpu: 50m, memory: 256Mi }
    limits: { memory: 1Gi }
files:
  external: {} # url, and secret (with the keys "AWS_ACCESS_KEY_ID" and "AWS_SECRET_ACCESS_KEY")
  image: chrislusf/seaweedfs:4.18
  storage: 100Gi
  resources:
    requests: { cpu: 50m, memory: 256Mi }
    limits: { memory: 2Gi }

# Of the bundled servers.
bundled:
  # In place of generated passwords, which change whenever the chart is rendered without a cluster to look them up in.
  existingSecret: ""
  storageClass: ""
  nodeSelector: {}
  tolerations: []

# Whether structure databases, model hubs and language models are out of bounds. To reach them, add egress rules too.
offline: true
logLevel: info
# An OpenTelemetry collector's OTLP/HTTP address.
otlpEndpoint: ""

metrics:
  podMonitor: false
  podMonitorLabels: {}
  # Who may scrape, as the "from" of a NetworkPolicy.
  from:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }

networkPolicy:
  enabled: true
  # Rules for whatever else pods and Jobs have to reach: external servers, the collector.
  egress: []
  # How the workers that submit Jobs reach the API server. Add "to" with its addresses to narrow it.
  apiServer:
    ports: [{ port: 443 }, { port: 6443 }]

rbac:
  # Lets workers tell a Job that no node could ever hold from one that has to wait. It takes a ClusterRole.
  listNodes: true
