import type { RowRef } from '../../src-main/contract/app.ts'
import { call } from './call.ts'
import { savedRecords, writeRecord } from './draft-records.ts'
import { logFault } from './faults.ts'
import { createKeyedStore } from './store.ts'

/** The field of a draft that is only a text or a map. */
const WHOLE = ''
/** The field that tells a draft's owner from a row that is given its id after a backup is restored. */
const STAMP = '#stamp'

type Fields = Record<string, unknown>

const fieldsOf = (draft: string | object | undefined): Fields =>
  typeof draft === 'string' || draft instanceof Map ? { [WHOLE]: draft } : { ...draft }

const restorations: Promise<unknown>[] = []

/** The page does not wait for them. Only what would replace a draft unseen needs to. */
export const draftsRestored = () => Promise.all(restorations)

/** For a store that is keyed by the ids of one kind of row. */
export const ownedBy =
  (kind: RowRef['kind']) =>
  (id: number): RowRef => ({ kind, id })

/**
 * A keyed store that outlives the app. A draft whose owner is gone is dropped when the page next loads.
 * A release that changes a draft's shape must give it a new `name`.
 */
export function createDraftStore<Key extends string | number, Draft extends string | object>(
  name: string,
  ownerOf: ((key: Key) => RowRef) | null,
) {
  const store = createKeyedStore<Key, Draft>()
  const readStamp = async (key: Key) => (ownerOf ? call('app.stamp', ownerOf(key)) : undefined)

  function save(key: Key, before: Fields, after: Fields) {
    for (const field of Object.keys({ ...before, ...after }))
      if (before[field] !== after[field]) writeRecord([name, key, field], after[field]).catch(logFault)
  }

  async function saveStamp(key: Key) {
    const stamp = await readStamp(key)
    await writeRecord([name, key, STAMP], store.get(key) === undefined ? undefined : stamp)
  }

  async function restore(key: Key, { [STAMP]: savedStamp, ...fields }: Fields) {
    // Only an answer shows that the owner has gone.
    const stamp = await readStamp(key).catch((error: unknown) => (logFault(error), savedStamp))
    // A crash can come between a draft's first letter and its stamp.
    const hasOwner = stamp !== null && (savedStamp ?? stamp) === stamp
    const isWanted = hasOwner && Object.keys(fields).length > 0 && store.get(key) === undefined
    if (isWanted) store.set(key, (fields[WHOLE] ?? fields) as Draft)
    else save(key, fields, fieldsOf(store.get(key)))
    if (!isWanted || savedStamp !== stamp) await saveStamp(key)
  }

  async function restoreAll() {
    const own = (await savedRecords).filter((record) => record.store === name)
    await Promise.all(
      Array.from(
        Map.groupBy(own, (record) => record.key as Key),
        ([key, parts]) =>
          restore(key, Object.fromEntries(parts.map(({ field, value }) => [field, value]))).catch(logFault),
      ),
    )
  }
  restorations.push(restoreAll())

  return {
    ...store,
    set: (key: Key, draft: Draft | undefined) => {
      const before = store.get(key)
      save(key, fieldsOf(before), fieldsOf(draft))
      store.set(key, draft)
      if ((before === undefined) !== (draft === undefined)) saveStamp(key).catch(logFault)
    },
  }
}

/** The same for a form of which there is only one. */
export function createLoneDraft<Draft extends object>(name: string, empty: Draft) {
  const { get, set, subscribe } = createDraftStore<0, Draft>(name, null)
  return { get: () => get(0) ?? empty, set: (draft: Draft) => set(0, draft), subscribe }
}
