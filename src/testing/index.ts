export { admitThrough } from "./admit-through.ts";
export { deterministic } from "./deterministic.ts";
export { fakeCluster } from "./fake-cluster.ts";
export { matchers } from "./matchers.ts";
export { reviewOf } from "./review.ts";
