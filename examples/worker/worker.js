import { createWorker } from "postern/worker";
import bundle from "./postern.bundle.js";

export default createWorker(bundle);
