// Reads a replay as hill/reports/replay.py packs it. The format is described there.

const FORMAT_VERSION = 1;

export async function readRecording(response) {
  const bytes = await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const headerLength = new DataView(bytes).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, headerLength)));
  if (header.version !== FORMAT_VERSION) throw new Error("This replay is of another version. Reload the page.");
  header.warriors = header.warriors.map(numberNamesake);
  const words = new Uint16Array(bytes, 4 + headerLength);
  const { core_size: size, writes, stores, pspace_size: pspaceSize, warriors } = header;
  const tables = { core: 3 * size, words: 0, origins: writes, stored: 5 * stores, pspace: pspaceSize * warriors.length };
  tables.words = words.length - Object.values(tables).reduce((sum, length) => sum + length);
  let start = 0;
  for (const [name, length] of Object.entries(tables)) header[name] = words.subarray(start, (start += length));
  return header;
}

function numberNamesake(warrior, index, all) {
  const shared = all.some((other) => other !== warrior && other.name === warrior.name);
  return shared ? { ...warrior, name: `${warrior.name} (${index + 1})` } : warrior;
}

/** The inverse of mars.instruction.join_form(), with fields signed as in a load file. */
export function disassemble({ opcodes, modifiers, modes, core_size: size }, [form, a, b]) {
  const signed = (field) => String(field > size / 2 ? field - size : field).padStart(`${size}`.length + 1);
  const operand = (mode, field) => modes[mode % modes.length] + signed(field);
  const operation = Math.floor(form / modes.length ** 2);
  const name = `${opcodes[Math.floor(operation / modifiers.length)]}.${modifiers[operation % modifiers.length]}`;
  return `${name.padEnd(6)} ${operand(Math.floor(form / modes.length), a)}, ${operand(form, b)}`;
}

export function addressText({ core_size: size }, address) {
  return String(address).padStart(`${size - 1}`.length, "0");
}
