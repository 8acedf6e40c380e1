import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import type { Cursor, Place, Remark, Suggestion } from "../protocol.ts";
import { cursorAt } from "./cursor.ts";
import { theme } from "./editor-theme.ts";

export interface Mark extends Pick<Remark, "severity" | "message"> {
  readonly place: Place;
}

interface Listeners {
  onChange(): void;
  complete?(cursor: Cursor): Promise<Suggestion[]>;
}

/** A YAML editor. Tab is left unbound, so that it moves on to the next control. */
export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;

  /** The host's `data-label` and `data-hint` give its name and the text that it shows while empty. */
  constructor(host: HTMLElement, { onChange, complete }: Listeners) {
    const { label = "", hint = "" } = host.dataset;
    this.#extensions = [
      yaml(),
      theme,
      lineNumbers(),
      EditorView.lineWrapping,
      lintGutter(),
      history(),
      placeholder(hint),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      autocompletion({ icons: false, override: complete ? [(context) => completions(context, complete)] : [] }),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
    ];
    // In a shadow root CodeMirror needs no inline style sheet, which the page's security policy forbids.
    const root = host.attachShadow({ mode: "open" });
    this.#view = new EditorView({ root, parent: root, extensions: this.#extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts afresh, with no marks and nothing to undo. */
  open(text: string): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
  }

  mark(marks: readonly Mark[]): void {
    const diagnostics = marks.map(
      ({ place, severity, message }): Diagnostic => ({
        ...this.#rangeOf(place),
        severity: severity === "note" ? "info" : severity,
        message,
      }),
    );
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  reveal(place: Place): void {
    const { from } = this.#rangeOf(place);
    this.#view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.#view.focus();
  }

  /** A place that is only a point stretches to the end of its line. */
  #rangeOf({ line, column, length }: Place): { from: number; to: number } {
    const { doc } = this.#view.state;
    const { from: start, to: end } = doc.line(Math.min(line, doc.lines));
    const from = Math.min(start + column - 1, end);
    return { from, to: length > 1 ? Math.min(from + length, end) : end };
  }
}

async function completions(
  { state, pos, explicit }: CompletionContext,
  complete: NonNullable<Listeners["complete"]>,
): Promise<CompletionResult | null> {
  const found = cursorAt(state.doc.toString(), pos);
  if (!found || (!found.typed && !explicit)) return null;
  const options = await complete(found.cursor).catch(() => []);
  return { from: pos - found.typed.length, options, validFor: /^[\w./-]*$/ };
}
