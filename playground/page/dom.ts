export type Child = Node | string | false | undefined;

/** The only way in which the page makes elements. A string becomes a text node, so no text is ever read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  fill(made, children);
  return made;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

export function fill(parent: Element, children: readonly Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** An element of index.html. */
export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Drawing is on the main thread, so its work has a bound. */
export function atMost<Item>(
  most: number,
  items: readonly Item[],
  draw: (item: Item, index: number) => HTMLElement,
): Child[] {
  return [
    ...items.slice(0, most).map(draw),
    items.length > most && element("p", "more", `and ${items.length - most} more`),
  ];
}
