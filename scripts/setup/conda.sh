# Making conda environments with the user's tool, or with a pinned micromamba when there is none.

own_micromamba=$home/mamba/bin/micromamba

# A shell that ran `conda init` may have the tool as a function only, and then names the program in a variable.
find_conda_tool() {
  local candidate
  for candidate in micromamba "$own_micromamba" mamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}"; do
    type -P "$candidate" && return
  done
  return 1
}

download() {
  if command -v curl >/dev/null; then
    step curl --fail --silent --show-error --location --connect-timeout 30 --retry 2 --output "$2" "$1"
  elif command -v wget >/dev/null; then
    step wget --no-verbose --timeout 30 --tries 3 --output-document "$2" "$1"
  else
    fail "Downloading micromamba needs curl or wget. Install one of them, or micromamba, mamba or conda."
  fi
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

install_micromamba() {
  local machine pin release asset expected actual url part=$own_micromamba.part
  machine=$(uname -s)-$(uname -m)
  pin=$(grep -F " $machine " "$root/infra/micromamba.txt") ||
    fail "Solido has no micromamba for $machine. Install micromamba, mamba or conda, then run the same command again."
  read -r release _ asset expected <<<"$pin"
  url=${SOLIDO_MICROMAMBA_URL:-https://github.com/mamba-org/micromamba-releases/releases/download}/$release/$asset
  begin micromamba "micromamba $release"
  mkdir -p "${part%/*}"
  download "$url" "$part"
  actual=$(sha256 <"$part")
  if [[ $actual != "$expected" ]]; then
    rm -f "$part"
    fail "$url has the SHA-256 checksum $actual instead of $expected, so it was deleted without being run." \
      "Try again, or install micromamba, mamba or conda yourself."
  fi
  chmod +x "$part"
  mv "$part" "$own_micromamba"
  finish
}

# Fills the prefix $2 from the spec named $1. Its lines after "[pypi]" are all that pip installs, with nothing resolved.
create_environment() {
  local spec build='cpu\1' list=$home/logs/$1.packages.txt
  spec_of "$1"
  [[ $1 != *-cuda ]] || build='cuda*'
  sed -e '/^\[pypi\]$/,$d' -e "/^pytorch=/s/=cpu\(.*\)/=$build/" "$spec" >"$list"
  export MAMBA_ROOT_PREFIX=$home/mamba CONDA_PKGS_DIRS=$home/mamba/pkgs CONDA_REGISTER_ENVS=false
  # A login node has no GPU of its own, and installs for the nodes that do.
  [[ $1 != *-cuda ]] || command -v nvidia-smi >/dev/null || export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
  step "$(find_conda_tool)" create --yes --prefix "$2" --override-channels --channel conda-forge --file "$list"
  grep -qxF '[pypi]' "$spec" || return 0
  sed '1,/^\[pypi\]$/d' "$spec" >"$list"
  step "$2/bin/python" -I -m pip install --no-deps --no-compile --no-cache-dir --requirement "$list"
}
