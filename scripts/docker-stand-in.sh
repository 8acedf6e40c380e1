#!/usr/bin/env bash
# Does what `docker build` and `docker push` do, through buildah, with no container engine and no network. Any other
# command goes to buildah as it is. Images are kept in the folder $IMAGE_STORE.
# Needs root, npm's cache to hold what a build installs, and the Node 24 that `.ci/install` puts in test/runtimes.
set -euo pipefail
checkout=$(dirname "$(realpath "$0")")/..

export BUILDAH_ISOLATION=chroot
buildah() { command buildah --root "$IMAGE_STORE/store" --runroot "$IMAGE_STORE/run" --storage-driver vfs "$@"; }

# Mounted, since each layer of this storage driver is a whole copy.
node=$(realpath "$checkout/test/runtimes/node_modules/.bin/node")
npm=$(dirname "$(realpath "$(type -P npm)")")/..
toolchain=(--volume "$(dirname "$node"):/node:ro" --volume "$(realpath "$npm"):/npm:ro")

# add_libraries ROOT FILE
add_libraries() { ldd "$2" | grep -o '/[^ ]*' | xargs cp --dereference --parents --target-directory "$1"; }

# Stands in for node:24-slim, with only Node, npm and a shell. It has no /tmp that the image's user can write to.
make_base() {
  local base root name path
  base=$(buildah from scratch)
  root=$(buildah mount "$base")
  for name in sh env cp; do
    path=$(type -P "$name")
    install -D "$path" "$root/bin/${name##*/}"
    add_libraries "$root" "$path"
  done
  add_libraries "$root" "$node"
  add_libraries "$root" "$checkout"/node_modules/@rolldown/binding-linux-*-gnu/*.node
  install -d -m 755 "$root/tmp" "$root/usr/bin"
  ln -s /bin/env "$root/usr/bin/env"
  ln -s /node/node "$root/bin/node"
  for name in npm npx; do ln -s "/npm/bin/$name-cli.js" "$root/bin/$name"; done
  # npm files its cache under the registry's address.
  buildah config --env PATH=/bin --env npm_config_offline=true --env npm_config_cache=/cache \
    --env npm_config_registry="$(npm config get registry)" "$base"
  buildah commit --quiet --disable-compression --rm "$base" docker.io/library/node:24-slim >/dev/null
}

case $1 in
build)
  make_base
  buildah build --quiet --pull-never "${toolchain[@]}" --volume "$(npm config get cache):/cache" "${@:2}"
  ;;
push) buildah push --quiet --tls-verify=false "${@:2}" ;;
run) buildah run "${toolchain[@]}" "${@:2}" ;;
*) buildah "$@" ;;
esac
