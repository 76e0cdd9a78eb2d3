// Generated from the Rust types by `npm run generate`.

export interface Methods {
  /**
   * The sidecar's version. The shim calls it first.
   */
  'sidecar/hello': {
    params: Empty
    result: HelloResult
  }
  /**
   * Answers at once.
   */
  'sidecar/ping': {
    params: Empty
    result: Empty
  }
}
/**
 * No params, or no result.
 */
export interface Empty {}
export interface HelloResult {
  version: string
  pid: number
}
