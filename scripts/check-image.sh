#!/usr/bin/env bash
# Builds the Dockerfile and runs the image, without a container engine or an image registry.
# Needs root and buildah. The bases are made from this machine's Node.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export BUILDAH_ISOLATION=chroot
buildah() { command buildah --root "$work/store" --runroot "$work/run" --storage-driver vfs "$@"; }

# add ROOT PROGRAM...: copies programs, and the libraries that they load.
add() {
  local root=$1 path
  shift
  for name; do
    path=$(type -P "$name")
    install -D "$path" "$root/bin/$name"
    ldd "$path" | grep -o '/[^ ]*' | xargs cp --dereference --parents --target-directory "$root"
  done
}

base=$(buildah from scratch)
root=$(buildah mount "$base")
add "$root" node
buildah config --env PATH=/bin "$base"
buildah commit --quiet --disable-compression "$base" runtime-base >/dev/null

add "$root" sh env
mkdir -p "$root/tmp" "$root/usr/bin"
ln -s /bin/env "$root/usr/bin/env"
cp -r "$(dirname "$(realpath "$(type -P npm)")")/.." "$root/npm"
ln -s /npm/bin/npm-cli.js "$root/bin/npm"
# npm files its cache under the registry's address.
buildah config --env npm_config_offline=true --env npm_config_cache=/cache \
  --env npm_config_registry="$(npm config get registry)" "$base"
buildah commit --quiet --disable-compression --rm "$base" build-base >/dev/null

# The build runs offline, from a cache that this machine's npm fills with its own settings.
install -D --target-directory "$work/fill" package.json package-lock.json
(cd "$work/fill" && npm ci --ignore-scripts --no-audit --no-fund --prefer-offline --loglevel error)

buildah build --pull-never --volume "$(npm config get cache):/cache" --tag postern \
  --build-arg BUILD_IMAGE=build-base --build-arg RUNTIME_IMAGE=runtime-base .

# The image's user owns nothing in it, and there is no /tmp: whatever needed to write would fail.
container=$(buildah from --pull-never postern)
read -ra entrypoint <<<"$(buildah inspect --format '{{range .OCIv1.Config.Entrypoint}}{{.}} {{end}}' postern)"
mkdir "$work/example"
cp -r examples/webhook/. "$work/example"
printf 'version: 1\nresources: [policies]\nplugins: [./team-label.ts]\n' >"$work/example/postern.yaml"
chmod -R a+rX "$work"
inside() { buildah run --volume "$work/example:/example:ro" "$container" -- "$@"; }

inside node --input-type=module - "${entrypoint[@]}" <scripts/image-probe.mjs
echo "The image works."
