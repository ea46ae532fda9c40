// What the formatter keeps of the text beside its tree: comments, blank lines and line breaks.
import { builders } from "prettier/doc";
import type { SourceFile, Span } from "../ast.js";
import { walk } from "../walk.js";

export type Doc = builders.Doc;

const { breakParent, hardline, lineSuffix, softline } = builders;

const LINE_END = /\r\n?|\n/;

/**
 * Comments are handed out in source order to the items that may start or end a line. One that
 * stands anywhere else moves to the next such item, so none is lost.
 */
export class Source {
  /** Those not yet printed, last first. */
  private readonly pending: Span[];
  /** Those that follow code on its line, by where that code ends. */
  private readonly trailing = new Map<number, Span>();
  private readonly taken = new Set<Span>();

  constructor(
    private readonly text: string,
    file: SourceFile,
  ) {
    this.pending = outsideStrings(file).reverse();
    for (const comment of this.pending) {
      let end = comment.start;
      while (end > 0 && " \t,".includes(text.charAt(end - 1))) end--;
      this.trailing.set(end, comment);
    }
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  linesOf(span: Span): string[] {
    return this.textOf(span).split(LINE_END);
  }

  /** Where the next token starts, commas aside. */
  codeAfter(offset: number): number {
    const gap = /[\s,]+|#[^\r\n]*/y;
    let at = offset;
    for (gap.lastIndex = at; gap.test(this.text);) at = gap.lastIndex;
    return at;
  }

  breaksAfter(offset: number): boolean {
    return this.linesOf({ start: offset, end: this.codeAfter(offset) }).length > 1;
  }

  hasCommentBefore(offset: number): boolean {
    return (this.nextComment()?.start ?? Infinity) < offset;
  }

  /** The comments above an item, and a blank line wherever the source has some. */
  above(offset: number, isFirst: boolean): Doc[] {
    const docs: Doc[] = [];
    const keepBlankLine = (at: number) => {
      if ((docs.length > 0 || !isFirst) && this.hasBlankLineBefore(at)) docs.push(softline);
    };
    for (const comment of this.takeBefore(offset)) {
      keepBlankLine(comment.start);
      docs.push(this.print(comment), hardline);
    }
    keepBlankLine(offset);
    return docs;
  }

  /** The comment on the line where an item ends. Take it first, or a part of the item will. */
  beside(end: number): Doc {
    const comment = this.trailing.get(end);
    if (!comment || this.taken.has(comment)) return "";
    this.taken.add(comment);
    return [lineSuffix([" ", this.print(comment)]), breakParent];
  }

  /** The comments after the last item, a line each. */
  below(closer: number, isFirst: boolean): Doc[] {
    return this.takeBefore(closer).map((comment, position) => {
      const isApart = (position > 0 || !isFirst) && this.hasBlankLineBefore(comment.start);
      return [isApart ? hardline : "", this.print(comment), breakParent];
    });
  }

  private print(comment: Span): string {
    return this.textOf(comment).trimEnd();
  }

  private nextComment(): Span | undefined {
    let next = this.pending.at(-1);
    for (; next && this.taken.has(next); next = this.pending.at(-1)) this.pending.pop();
    return next;
  }

  private takeBefore(offset: number): Span[] {
    const comments: Span[] = [];
    for (let next = this.nextComment(); next && next.start < offset; next = this.nextComment()) {
      this.taken.add(next);
      comments.push(next);
    }
    return comments;
  }

  private hasBlankLineBefore(offset: number): boolean {
    let start = offset;
    while (/\s/.test(this.text.charAt(start - 1))) start--;
    return this.linesOf({ start, end: offset }).length > 2;
  }
}

/** Strings are copied as they are, with any comments in their holes. */
function outsideStrings(file: SourceFile): Span[] {
  const strings: Span[] = [];
  walk(file, (node) => {
    if (node.kind === "string") strings.push(node);
    return node.kind !== "string";
  });
  let next = 0;
  return file.comments.filter(({ start }) => {
    while ((strings[next]?.end ?? Infinity) <= start) next++;
    return start < (strings[next]?.start ?? Infinity);
  });
}
