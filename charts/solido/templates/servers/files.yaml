{{- define "solido.files" -}}
command:
  - weed
  - server
  - -dir=/data
  - -ip=127.0.0.1
  - -ip.bind=127.0.0.1
  - -master.telemetry=false
  - -master.peers=none
  - -master.volumeSizeLimitMB=1024
  - -volume.max=10000
  - -volume.minFreeSpace=200MiB
  - -volume.preStopSeconds=0
  - -s3
  - -s3.port=8334
  - -s3.port.iceberg=0
env:
  {{- include "solido.filesCredentials" . | nindent 2 }}
readinessProbe: { httpGet: { path: /healthz, port: 8333 }, periodSeconds: 2, timeoutSeconds: 5 }
{{- end }}

{{/* SeaweedFS binds its S3 port and an unauthenticated gRPC port to one address. So all stays on loopback, but for this. */}}
{{- define "solido.filesDoor" -}}
name: s3-port
image: {{ quote .Values.image }}
command:
  - node
  - --eval
  - |
    const options = { allowHalfOpen: true, noDelay: true };
    net.createServer(options, (client) => {
      const server = net.connect({ ...options, host: '127.0.0.1', port: 8334 });
      stream.pipeline(client, server, () => {});
      stream.pipeline(server, client, () => {});
    }).listen(8333);
resources: { requests: { cpu: 10m, memory: 64Mi }, limits: { memory: 256Mi } }
{{- end }}

{{- if not .Values.files.external }}
{{ include "solido.server" (dict "root" . "name" "files" "user" 10001 "ports" (dict "s3" 8333) "container" (include "solido.files" .) "sidecar" (include "solido.filesDoor" .)) }}
{{- end }}
