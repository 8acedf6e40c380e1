// The colours are style.css's variables, so the editors follow the page into dark mode.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const underlined = (colour: string): Record<string, string> => ({
  backgroundImage: "none",
  textDecoration: `underline wavy var(${colour})`,
  textUnderlineOffset: "4px",
  textDecorationSkipInk: "none",
});

const layout = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", fontSize: "var(--code-size)", color: "var(--text)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
  ".cm-content": { minHeight: "80px", padding: "10px 0", caretColor: "var(--text)" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-gutters": { background: "var(--surface)", border: "none", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 2px 0 10px" },
  ".cm-gutter-lint": { width: "14px" },
  ".cm-gutter-lint .cm-gutterElement": { padding: "0", display: "flex", justifyContent: "center" },
  ".cm-lint-marker": { content: "normal", width: "7px", height: "7px", marginTop: "0.55em", borderRadius: "50%" },
  ".cm-lint-marker-error": { content: "normal", background: "var(--bad)" },
  ".cm-lint-marker-warning": { content: "normal", background: "var(--warn)" },
  ".cm-lint-marker-info": { content: "normal", background: "var(--accent)" },
  ".cm-lintRange-error": { ...underlined("--bad"), backgroundColor: "var(--bad-soft)" },
  ".cm-lintRange-warning": underlined("--warn"),
  ".cm-lintRange-info": underlined("--accent"),
  ".cm-tooltip": {
    maxWidth: "min(480px, 90vw)",
    background: "var(--surface)",
    border: "1px solid var(--line)",
    borderRadius: "6px",
    boxShadow: "var(--shadow)",
  },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)", color: "var(--on-accent)" },
  ".cm-completionDetail": { opacity: "0.7", fontStyle: "normal", marginLeft: "1.5em" },
});

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--key)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.punctuation, tags.meta], color: "var(--muted)" },
]);

export const theme: Extension = [layout, syntaxHighlighting(colours)];
