/** A failure meant for the client. The message says what to do; the client adds what failed. */
export class Problem extends Error {
  constructor(status, code, message, field = null) {
    super(message);
    this.status = status;
    this.code = code;
    this.field = field;
  }
}
