/** "40 kB", "271 MB", "2.5 GB" */
export function showBytes(bytes: number): string {
  if (bytes >= 1e9) return `${Number((bytes / 1e9).toFixed(1))} GB`;
  if (bytes >= 1e6) return `${Number((bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0))} MB`;
  return `${Math.ceil(bytes / 1e3)} kB`;
}
