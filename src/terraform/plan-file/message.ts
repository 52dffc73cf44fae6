import { PbfReader } from 'pbf';
import { decodeText } from '../../files/read.ts';
import { remembered } from '../../util/memo.ts';

const VARINT = 0;
const LENGTH_DELIMITED = 2;

/** A protobuf message, read without a schema: the caller knows each field's number and type. */
export class Message {
  private readonly numbers = new Map<number, number>();
  private readonly chunks = new Map<number, Uint8Array[]>();

  constructor(bytes: Uint8Array = new Uint8Array()) {
    const reader = new PbfReader(bytes);
    for (let field = reader.nextField(); field !== 0; field = reader.nextField()) {
      if (reader.type === VARINT) this.numbers.set(field, reader.readVarint());
      else if (reader.type === LENGTH_DELIMITED)
        remembered(this.chunks, field, (): Uint8Array[] => []).push(reader.readBytes());
    }
    if (reader.pos !== bytes.length) throw new RangeError('The message does not end where its last field does.');
  }

  has(field: number): boolean {
    return this.chunks.has(field) || this.numbers.has(field);
  }

  number(field: number): number {
    return this.numbers.get(field) ?? 0;
  }

  bytes(field: number): Uint8Array | undefined {
    return this.chunks.get(field)?.at(-1);
  }

  string(field: number): string | undefined {
    const bytes = this.bytes(field);
    return bytes && decodeText(bytes);
  }

  message(field: number): Message {
    return new Message(this.bytes(field));
  }

  messages(field: number): Message[] {
    return this.chunks.get(field)?.map((bytes) => new Message(bytes)) ?? [];
  }
}
