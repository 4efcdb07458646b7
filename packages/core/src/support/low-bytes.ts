const scratch = Buffer.allocUnsafeSlow(1 << 16);
const viewOf = (bytes: Buffer): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const scratchView = viewOf(scratch);

/**
 * The low byte of each sign of a text, since four of those are read faster than one sign of a string. Some bytes of no
 * meaning follow. It holds until the next call.
 */
export function lowBytesOf(text: string): DataView {
  const size = text.length + 32;
  const bytes = size <= scratch.length ? scratch : Buffer.allocUnsafeSlow(size);
  bytes.write(text, 'latin1');
  return bytes === scratch ? scratchView : viewOf(bytes);
}
