/** What `/version` says. A pack stands for a minor release, so the patch number is 0. */
export function versionInfo(kubernetesVersion: string): object {
  const [major, minor] = kubernetesVersion.split(".");
  // Clients that are generated from the API's schema insist on every field.
  const build = { gitCommit: "", gitTreeState: "", buildDate: "", goVersion: "", compiler: "", platform: "postern" };
  return { major, minor, gitVersion: `v${kubernetesVersion}.0`, ...build };
}
