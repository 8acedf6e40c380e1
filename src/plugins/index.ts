export { type ClusterApiOptions, clusterApi } from "./cluster-api/index.ts";
export { type ConfigPolicyOptions, configPolicy } from "./config-policy/index.ts";
export { type FluidOptions, fluid } from "./fluid/index.ts";
export { type VerifyImagesOptions, verifyImages } from "./images/index.ts";
export { type ImmutableOptions, immutable } from "./immutable.ts";
export { koordinator } from "./koordinator/index.ts";
export { type PodSecurityOptions, podSecurity } from "./pod-security/index.ts";
