import type { Methods } from '../../schemas/protocol'
import { currentLanguage, currentText, defineMessages } from './language'

/**
 * Methods that the shim answers itself, or whose params it completes before it asks the sidecar. A feature adds its
 * own: `declare module '../core/route' { interface ShimMethods { 'hooks/recent': { params: …; result: … } } }`.
 */
export interface ShimMethods {}

type Api = Omit<Methods, keyof ShimMethods> & ShimMethods
export type Method = keyof Api
export type Params<M extends Method> = Api[M]['params']
export type Result<M extends Method> = Api[M]['result']

const messages = defineMessages(
  { badAnswer: (status: number, method: string) => `dsh answered HTTP ${status} to ${method}.` },
  { badAnswer: (status, method) => `dsh 对 ${method} 返回了 HTTP ${status}。` },
)

interface Failure {
  message: string
  code?: number | string
  data?: unknown
}

/** The host refused or failed a call. */
export class CallError extends Error {
  /** `unknown-method` when the method's row is switched off. */
  code: Failure['code']
  data: unknown

  constructor(failure: Failure) {
    super(failure.message)
    this.code = failure.code
    this.data = failure.data
  }
}

export async function call<M extends Method>(method: M, params: Params<M>, signal?: AbortSignal): Promise<Result<M>> {
  const response = await fetch('api/prompt-file-injector/call', {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ method, params, language: currentLanguage() }),
    signal,
  })
  if (!response.headers.get('content-type')?.includes('json')) {
    throw new CallError({ message: currentText(messages).badAnswer(response.status, method) })
  }
  const answer: { result: Result<M>; error?: Failure } = await response.json()
  if (answer.error) throw new CallError(answer.error)
  return answer.result
}
