/** Every imported style sheet, joined by scripts/build-client.mjs. */
declare const BUNDLED_CSS: string

declare module '*.css'
