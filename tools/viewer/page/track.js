// Unpacks the frames that formats/replay/frame_encoder.h describes, and seeks among them.

export class Track {
  frame = -1;
  /** Each item's channels, and then where its latest contact marks lie in the bytes, or zero. */
  fields;
  stride;
  #bytes;
  #lastFrame;
  #offset = 0;
  /** @type {{frame: number, offset: number, fields: Float64Array}[]} */
  #checkpoints = [];
  #next = { after: -1, fields: new Float64Array() };

  /**
   * @param {Uint8Array} bytes
   * @param {{channels: number, items: number, lastFrame: number}} size
   */
  constructor(bytes, { channels, items, lastFrame }) {
    this.#bytes = bytes;
    this.#lastFrame = lastFrame;
    this.stride = channels + 1;
    this.fields = new Float64Array(this.stride * items);
    // Whole states in the file would make sleepers cost bytes, so they are made here, spaced to
    // take no more memory than the frames do.
    const spacing = Math.max(this.fields.byteLength, 1 << 16);
    for (let due = 0; this.frame < lastFrame; ) {
      this.#advance();
      if (this.#offset < due) continue;
      due = this.#offset + spacing;
      this.#checkpoints.push({
        frame: this.frame,
        offset: this.#offset,
        fields: this.fields.slice(),
      });
    }
    this.seek(0);
  }

  /** @param {number} frame From zero to the last. */
  seek(frame) {
    const start = this.#checkpoints.findLast((checkpoint) => checkpoint.frame <= frame);
    if (start && (frame < this.frame || start.frame > this.frame)) {
      this.frame = start.frame;
      this.#offset = start.offset;
      this.fields.set(start.fields);
    }
    while (this.frame < frame) this.#advance();
  }

  /** What `fields` will be in the next frame. There must be one. */
  nextFields() {
    if (this.#next.after !== this.frame) {
      const resumeAt = this.#offset;
      this.#next = { after: this.frame, fields: this.fields.slice() };
      this.#apply(this.#next.fields);
      this.#offset = resumeAt;
    }
    return this.#next.fields;
  }

  /**
   * Goes through all the frames, and comes back to this one.
   * @param {(changed: number[]) => void} visit Gets the items that each frame has changed.
   */
  scan(visit) {
    const resumeAt = this.frame;
    this.fields.fill(0);
    for (this.frame = -1, this.#offset = 0; this.frame < this.#lastFrame; ) {
      /** @type {number[]} */
      const changed = [];
      this.#advance(changed);
      visit(changed);
    }
    this.seek(resumeAt);
  }

  /**
   * Three signed bytes for each.
   * @param {number} item
   */
  marks(item) {
    const resumeAt = this.#offset;
    this.#offset = this.fields[this.stride * (item + 1) - 1];
    const count = this.#offset === 0 ? 0 : this.#varint();
    const start = this.#bytes.byteOffset + this.#offset;
    this.#offset = resumeAt;
    return new Int8Array(this.#bytes.buffer, start, 3 * count);
  }

  #varint() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      if (this.#offset >= this.#bytes.length) throw new Error("its frames are cut short");
      const byte = this.#bytes[this.#offset++];
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** @param {number[]} [changed] */
  #advance(changed) {
    this.#apply(this.fields, changed);
    this.frame++;
  }

  /**
   * @param {Float64Array} fields
   * @param {number[]} [changed]
   */
  #apply(fields, changed) {
    const channels = this.stride - 1;
    for (let gap = this.#varint(), item = 0; gap > 0; gap = this.#varint()) {
      item += unzigzag(gap - 1);
      changed?.push(item);
      const mask = this.#varint();
      const first = this.stride * item;
      for (let channel = 0; channel < channels; channel++) {
        if (mask & (1 << channel)) fields[first + channel] += unzigzag(this.#varint());
      }
      if (mask & (1 << channels)) {
        fields[first + channels] = this.#offset;
        const count = this.#varint();
        this.#offset += 3 * count;
      }
    }
  }
}

/** @param {number} zigzag */
const unzigzag = (zigzag) => (zigzag & 1 ? -(zigzag + 1) / 2 : zigzag / 2);

/** @param {string} text */
export function decodeBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
