# The test images, made with tar. They are laid out as infra/images/Dockerfile lays out the real ones.
#   localhost/pause:dev     holds a pod's namespaces
#   localhost/base:dev      busybox and the C library
#   localhost/qe:dev        pw.x and mpirun on PATH and nothing of Solido, as in a vendor's image
#   localhost/mlip:dev      the python that has SevenNet on PATH, and nothing of Solido
#   localhost/servers:dev   nats-server, postgres and weed on PATH
#   localhost/solido:dev    the checkout in /opt/solido, with solido and its engines on PATH

# Gigabytes of engines would make each import slow, so the runtime mounts them in every container, read-only and at
# the path that conda built them for. Pods then need no hostPath, which the restricted Pod Security level forbids.
with_engines() {
  "$engines/node/bin/node" --eval '
    const [spec, engines] = [JSON.parse(fs.readFileSync(0)), process.argv[1]];
    spec.mounts.push({ type: "bind", source: engines, destination: engines, options: ["rbind", "ro"] });
    delete spec.process.rlimits;
    console.log(JSON.stringify(spec));' "$engines"
}

# Packs the paths $3... of the folder $2 as the layer $1, readable by any user.
layer() { tar --create --file "$1.tar" --owner=0 --group=0 --mode=a+rX --directory "$2" "${@:3}"; }

base_layer() {
  local applet library
  mkdir -p base/{bin,etc,usr/bin,usr/local/bin}
  mkdir -m 1777 base/tmp
  cp "$runtime/bin/busybox" base/bin
  for applet in $(base/bin/busybox --list); do [[ $applet == busybox ]] || ln -s busybox "base/bin/$applet"; done
  ln -s /bin/busybox base/usr/bin/env
  printf '%s\n' root:x:0:0::/tmp:/bin/sh postgres:x:999:999::/tmp:/bin/sh solido:x:10001:10001::/tmp:/bin/sh >base/etc/passwd
  for library in /lib64/ld-linux-x86-64.so.2 \
    /lib/x86_64-linux-gnu/lib{{c,m,stdc++}.so.6,{dl,resolv}.so.2,pthread.so.0,{rt,util,gcc_s,mvec}.so.1}; do
    install -D "$library" "base$library"
  done
  install "$root/infra/images/solido" base/usr/local/bin
  layer base base --exclude usr/local/bin/solido .
  layer launcher base usr/local/bin/solido
}

solido_layer() {
  # The lock file marks the packages that only development needs.
  "$engines/node/bin/node" --eval '
    const { packages } = JSON.parse(fs.readFileSync(process.argv[1] + "/package-lock.json"));
    for (const [path, { dev }] of Object.entries(packages))
      if (path && !dev && fs.existsSync(process.argv[1] + "/" + path)) console.log(path);' "$root" >packages.txt
  layer solido "$root" --transform 's,^,opt/solido/,S' --exclude '*.map' --exclude '*.d.ts' --hard-dereference \
    package.json app lib services scripts infra --files-from "$PWD/packages.txt"
}

# Prints the manifest entry of localhost/$1:dev, with the PATH prefix $2, the settings $3 and the layers $4...
image() {
  local name layers='' digests=''
  for name in "${@:4}"; do
    layers+=,\"$name.tar\"
    digests+=,\"sha256:$(openssl dgst -sha256 -r "$name.tar" | cut -c -64)\"
  done
  cat >"$1.json" <<JSON
{"architecture": "amd64", "os": "linux", "rootfs": {"type": "layers", "diff_ids": [${digests#,}]},
 "config": {"Env": ["PATH=$2/usr/local/bin:/usr/bin:/bin", "SOLIDO_HOME=$home", "SOLIDO_OFFLINE=1"], $3}}
JSON
  echo "{\"Config\": \"$1.json\", \"RepoTags\": [\"localhost/$1:dev\"], \"Layers\": [${layers#,}]}"
}

load_images() (
  local shell='"Cmd": ["sh"]'
  rm -rf "$state/images"
  mkdir "$state/images"
  cd "$state/images" || exit
  base_layer
  solido_layer
  {
    # While it waits, the shell also collects the pod's orphans.
    image pause '' '"Cmd": ["sh", "-c", "sleep inf & wait"]' base
    image base '' "$shell" base
    image qe "$engines/qe/bin:" "$shell" base
    image mlip "$engines/python/bin:" "$shell" base
    image servers "$engines/nats/bin:$engines/postgresql/bin:$engines/seaweedfs/bin:" "$shell" base
    image solido "$engines/node/bin:$engines/python/bin:$engines/qe/bin:" \
      '"Entrypoint": ["solido"], "User": "10001:10001", "WorkingDir": "/tmp"' base launcher solido
  } | paste -s -d , | sed 's/.*/[&]/' >manifest.json
  tar --create ./*.json ./*.tar | inside ctr --namespace k8s.io images import - >/dev/null
  rm -rf "$state/images"
)
