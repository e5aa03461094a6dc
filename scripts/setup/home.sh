# Where things are installed, and whether they are. The caller sets `root` to the checkout.
# These scripts keep to bash 3.2, which is what macOS ships.

home=~/.solido
home=${SOLIDO_HOME:-$home}
[[ $home == /* ]] || home=$PWD/$home
engines=$home/engines
specs=$root/infra/environments

# NAME-cuda is made from the spec of NAME, with the CUDA build of PyTorch.
spec_of() { spec=$specs/${1%-cuda}.txt; }

# The last step of an install links .installed to a copy of the spec. The link is absolute, so it dangles once the
# folder has been moved, which a conda environment does not survive. lib/engines/install.ts reads the same link.
is_installed() {
  local wanted='' present='' spec
  [[ -f $engines/$1/.installed ]] || return 1
  spec_of "$1"
  IFS= read -r -d '' wanted <"$spec" || true
  IFS= read -r -d '' present <"$engines/$1/.installed" || true
  [[ $wanted == "$present" ]]
}

mark_installed() {
  local spec
  spec_of "$1"
  cp "$spec" "$engines/$1/.spec"
  ln -s "$engines/$1/.spec" "$engines/$1/.installed"
}

# Whether the first MAJOR.MINOR in the text $1 is at least $2.$3.
version_at_least() {
  [[ $1 =~ ([0-9]+)\.([0-9]+) ]] && ((BASH_REMATCH[1] > $2 || (BASH_REMATCH[1] == $2 && BASH_REMATCH[2] >= $3)))
}
