import { logFault } from './faults.ts'

// Drafts are kept in IndexedDB, which takes files and is written at once, so they outlive a quit or a crash.
// Each field is a record of its own, so that typing does not copy an attached file again.

const TABLE = 'fields'

type RecordKey = [store: string, key: string | number, field: string]

const settled = <Result>(request: IDBRequest<Result>) =>
  new Promise<Result>((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = () => reject(request.error ?? new Error('The drafts cannot be reached.'))
  })

const opening = indexedDB.open('drafts')
opening.onupgradeneeded = () => opening.result.createObjectStore(TABLE)
const database = settled(opening)

async function readAll() {
  const table = (await database).transaction(TABLE).objectStore(TABLE)
  const [keys, values] = await Promise.all([settled(table.getAllKeys()), settled<unknown[]>(table.getAll())])
  return (keys as RecordKey[]).map(([store, key, field], at) => ({ store, key, field, value: values[at] }))
}

/** As they were when the page loaded. */
export const savedRecords = readAll().catch((error: unknown) => (logFault(error), []))

/** Writing `undefined` deletes it. */
export async function writeRecord(key: RecordKey, value: unknown): Promise<void> {
  const table = (await database).transaction(TABLE, 'readwrite').objectStore(TABLE)
  table.transaction.onabort = () => logFault(table.transaction.error)
  if (value === undefined) table.delete(key)
  else table.put(value, key)
}
