// The address is "#ITEM?FILTERS", so that a view can be sent to someone, and Back returns to the one before.

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a link that was cut short
  }
}

export function readAddress() {
  const [id, query = ""] = location.hash.slice(1).split("?");
  return { id: decoded(id), query };
}

/** A step is somewhere for Back to return from. */
export function writeAddress({ id, query }, isStep) {
  try {
    history[isStep ? "pushState" : "replaceState"](null, "", `#${encodeURIComponent(id)}${query && `?${query}`}`);
  } catch {
    // A sandboxed frame, as CI services use for reports, has no address to change.
  }
}
