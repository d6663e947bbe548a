/** An element. Children that are strings become text, never markup; null ones are left out. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.filter((child) => child !== null));
  return made;
}

export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const wordCount = (text) => text.match(/\S+/g)?.length ?? 0;
