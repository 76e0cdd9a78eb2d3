export const name = 'prompt-file-injector'

export function apply() {}
