// The run's data, as archive.py packed it.

const packed = document.getElementById("archive");
const encoded = atob(packed.textContent);
const deflated = new Uint8Array(encoded.length);
for (let at = 0; at < encoded.length; at++) deflated[at] = encoded.charCodeAt(at);
const inflating = new Response(deflated).body.pipeThrough(new DecompressionStream("deflate"));
const bytes = new Uint8Array(await new Response(inflating).arrayBuffer());

export const parsed = ({ at, length }) => JSON.parse(new TextDecoder().decode(bytes.subarray(at, at + length)));

export const index = parsed({ at: Number(packed.dataset.index), length: Infinity });

/** A table's columns of numbers, by name. Each is unpacked when it is first read. */
export function unpacked(table) {
  if (table.unpacked) return table.unpacked;
  table.unpacked = {};
  let next = table.at;
  for (const [name, width, scale] of table.columns) {
    const at = next;
    let values;
    Object.defineProperty(table.unpacked, name, { get: () => (values ??= numbers(at, table.rows, width, scale)) });
    next += width * table.rows;
  }
  return table.unpacked;
}

function numbers(at, rows, width, scale) {
  const values = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let code = 0;
    for (let plane = width - 1; plane >= 0; plane--) code = code * 256 + bytes[at + plane * rows + row];
    values[row] = code ? (bytes[at + row] & 1 ? code - 1 : -code) / (2 * scale) : NaN;
  }
  return values;
}

function records(rows, parts) {
  return new Map(parsed(rows).map((row, rank) => [row.name, { ...row, ...parts[row.name], rank: rank + 1 }]));
}

/** By name, best first. */
export const strategies = records(index.strategies, index.of_strategies);
export const forecasters = records(index.forecasters, index.of_forecasters);
