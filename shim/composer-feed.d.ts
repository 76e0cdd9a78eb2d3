// What the host tells the browser about a chat's composer.

export interface ReturnedAttachment {
  name: string
  /** Only of an image. */
  mediaType?: string
  /** Absent when it is too large, or cannot be read. */
  base64?: string
}

export interface ReturnedPrompt {
  /** As the user typed it. */
  text: string
  /** Empty when `isRestored`. */
  attachments: ReturnedAttachment[]
  /** dsh has put the attachments back itself, and the text too if the composer was empty. */
  isRestored: boolean
  /** Why it was not sent. */
  reason?: string
}

export interface ComposerFeed {
  /** Changes whenever anything else does. */
  version: string
  /** What the turn is waiting for now. */
  activities: string[]
  /** The latest notices, which dsh does not show in a blank chat. */
  notices: { command: string; topic?: string; kind: 'success' | 'error'; text?: string }[]
  /** `composer/takeReturned` has prompts to hand over. */
  hasReturned: boolean
}
