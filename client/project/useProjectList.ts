import { useEffect } from 'react'
import { useCall } from '../core'
import type { Place } from './api'
import { choicesMade } from './changes'

/** The project's setup. It is read again when the user comes back to this window, perhaps from a pull. */
export function useProjectList(place: Place) {
  const list = useCall('project/list', place)
  const { reload } = list
  useEffect(() => choicesMade.subscribe(reload), [reload])
  useEffect(() => {
    window.addEventListener('focus', reload)
    return () => window.removeEventListener('focus', reload)
  }, [reload])
  return list
}
