// Names that the browser half shares with the shim.

/** Every drafting session's id starts with this. */
export const SESSION_PREFIX = 'session-rule-draft-'
