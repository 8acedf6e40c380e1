#!/usr/bin/env bash
# Builds the Dockerfile and runs the image, without a container engine or a network.
# Needs root, buildah, and an `npm ci` both here, which fills npm's cache, and in test/runtimes, whose Node 24 goes
# into the base images.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export BUILDAH_ISOLATION=chroot
buildah() { command buildah --root "$work/store" --runroot "$work/run" --storage-driver vfs "$@"; }

# add_libraries ROOT FILE
add_libraries() { ldd "$2" | grep -o '/[^ ]*' | xargs cp --dereference --parents --target-directory "$1"; }

# add ROOT PROGRAM...: copies programs, and the libraries that they load.
add() {
  local root=$1 path
  shift
  for name; do
    path=$(type -P "$name")
    install -D "$path" "$root/bin/${name##*/}"
    add_libraries "$root" "$path"
  done
}

base=$(buildah from scratch)
root=$(buildah mount "$base")
add "$root" test/runtimes/node_modules/.bin/node
buildah config --env PATH=/bin "$base"
buildah commit --quiet --disable-compression "$base" runtime-base >/dev/null

add "$root" sh env
add_libraries "$root" node_modules/@rolldown/binding-linux-*-gnu/*.node
mkdir -p "$root/tmp" "$root/usr/bin"
ln -s /bin/env "$root/usr/bin/env"
cp -r "$(dirname "$(realpath "$(type -P npm)")")/.." "$root/npm"
for name in npm npx; do ln -s "/npm/bin/$name-cli.js" "$root/bin/$name"; done
# npm files its cache under the registry's address.
buildah config --env npm_config_offline=true --env npm_config_cache=/cache \
  --env npm_config_registry="$(npm config get registry)" "$base"
buildah commit --quiet --disable-compression --rm "$base" build-base >/dev/null

buildah build --quiet --pull-never --volume "$(npm config get cache):/cache" --tag postern \
  --build-arg BUILD_IMAGE=build-base --build-arg RUNTIME_IMAGE=runtime-base .

# The image's user owns nothing in it, and there is no /tmp: whatever needed to write would fail.
container=$(buildah from --pull-never postern)
read -ra entrypoint <<<"$(buildah inspect --format '{{range .OCIv1.Config.Entrypoint}}{{.}} {{end}}' postern)"
cp -r examples/webhook "$work/example"
chmod -R a+rX "$work"
buildah run --volume "$work/example:/example:ro" "$container" -- \
  node --input-type=module - "${entrypoint[@]}" <scripts/image-probe.mjs
echo "The image works."
