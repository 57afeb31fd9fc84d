/** By nearest rank, so it is always a value that was seen. */
export function percentile(samples: number[], percent: number): number {
  const value = samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1]
  if (value === undefined) throw new Error('Nothing was measured.')
  return value
}

export const median = (samples: number[]) => percentile(samples, 50)

/** The median of each field. */
export const medians = <Field extends string>(samples: Record<Field, number>[]) =>
  Object.fromEntries(
    Object.keys(samples[0] ?? {}).map((field) => [field, median(samples.map((one) => one[field as Field]))]),
  ) as Record<Field, number>

/** In milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/**
 * Takes one sample of each in turn, so that a busy moment slows them alike. The first `warmUp` rounds are thrown away.
 */
export async function interleave<Name extends string, Sample = number>(
  { rounds, warmUp = 0 }: { rounds: number; warmUp?: number },
  samplers: Record<Name, () => Sample | Promise<Sample>>,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(samplers) as Name[]
  const samples = Object.fromEntries(names.map((name) => [name, [] as Sample[]])) as Record<Name, Sample[]>
  for (let round = -warmUp; round < rounds; round++) {
    for (const name of names) {
      const sample = await samplers[name]()
      if (round >= 0) samples[name].push(sample)
    }
  }
  return samples
}
