export { listener } from "./listener.js";
export { createRouter } from "./router.js";
