/** What a `Line` writes into its members. Each is in one line at most. */
export class Member {
  line: object | undefined;
  before: this | undefined;
  after: this | undefined;
}

/**
 * A set in order of arrival, linked through its members. A Set that is added to and deleted from all day leaves a
 * chain of old tables that only a full collection frees, and V8 grows its heap to match.
 */
export class Line<T extends Member> implements Iterable<T> {
  size = 0;
  #first: T | undefined;
  #last: T | undefined;

  has(member: T): boolean {
    return member.line === this;
  }

  add(member: T): void {
    member.line = this;
    member.before = this.#last;
    if (this.#last) this.#last.after = member;
    else this.#first = member;
    this.#last = member;
    this.size++;
  }

  delete(member: T): boolean {
    if (!this.has(member)) return false;
    const { before, after } = member;
    if (before) before.after = after;
    else this.#first = after;
    if (after) after.before = before;
    else this.#last = before;
    member.line = member.before = member.after = undefined;
    this.size--;
    return true;
  }

  /** The member that it has just given may be deleted. */
  *[Symbol.iterator](): Iterator<T> {
    for (let member = this.#first; member; ) {
      const { after } = member;
      yield member;
      member = after;
    }
  }
}
