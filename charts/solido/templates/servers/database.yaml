{{- define "solido.database" -}}
command:
  - sh
  - -ec
  - |
    if [ ! -d /data/records ]; then
      # Made under another name, so that a start that was cut short is not taken for a database.
      rm -rf /data/new
      echo "${DATABASE_PASSWORD:?}" >password
      initdb /data/new --username=solido --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --locale=C
      echo 'host all all all scram-sha-256' >>/data/new/pg_hba.conf
      mv /data/new /data/records
    fi
    chmod 700 /data/records
    # The volume is this pod's alone, and in a new pod the old number may belong to another process.
    rm -f password /data/records/postmaster.pid
    exec postgres -D /data/records -h '*' -k ''
env:
  {{- include "solido.fromSecret" (list "DATABASE_PASSWORD" (include "solido.secretName" .) "DATABASE_PASSWORD") | nindent 2 }}
readinessProbe:
  exec: { command: [pg_isready, --host=127.0.0.1, --username=solido, --dbname=postgres] }
  periodSeconds: 3
  timeoutSeconds: 5
# On SIGTERM it would wait for the planner to hang up.
lifecycle: { preStop: { exec: { command: [pg_ctl, stop, --pgdata=/data/records, --mode=fast, --no-wait] } } }
{{- end }}

{{- if not .Values.database.external }}
{{- /* 999 is the user "postgres" of the official image. */}}
{{ include "solido.server" (dict "root" . "name" "database" "user" 999 "ports" (dict "postgresql" 5432) "container" (include "solido.database" .)) }}
{{- end }}
