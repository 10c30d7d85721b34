/**
 * Keeps a slow answer from replacing a later one. Call the result as each request starts: it gives a test of whether
 * that request is still the newest.
 */
export function trackNewest() {
  let started = 0;
  return () => {
    const mine = ++started;
    return () => mine === started;
  };
}
