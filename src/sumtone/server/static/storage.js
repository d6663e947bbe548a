// A browser may forbid storage, and the page must work all the same.

export function recall(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(`sumtone.${name}`));
  } catch {
    return null;
  }
}

export function remember(storage, name, value) {
  try {
    window[storage].setItem(`sumtone.${name}`, JSON.stringify(value));
  } catch {
    // It then lasts until the page is closed.
  }
}
