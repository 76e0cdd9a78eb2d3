// docs/testing.md describes these. The browser helper is in browser.js, so that host tests do not load Playwright.
export { CHECKOUT } from '../../scripts/setup/index.mjs'
export { Home, SIDECAR, writeFiles } from './home.js'
export { ROUTE, startHost } from './host.js'
export { COMPACTION_SUMMARY, ScriptedModel, httpError, overflow, toolCall, toolCalls } from './model.js'
export { assertActivated, isRunning } from './process.js'
export { PACKAGE_NAME } from './profile.js'
export { waitFor } from './wait.js'
export { framedFiles, systemBlock } from './frames.js'
