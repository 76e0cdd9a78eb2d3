/** The text of each file that the injector framed in `text`, without its last line end. */
export function framedFiles(text) {
  return [
    ...[text]
      .flat()
      .join('\n')
      .matchAll(/<pfi-file path="[^"]*">\n(.*?)\n<\/pfi-file>/gs),
  ].map((found) => found[1])
}

/** The system block of a request's leading prompt. */
export function systemBlock(request) {
  return /<pfi-system>\n.*<\/pfi-system>/s.exec(request.system)?.[0]
}
