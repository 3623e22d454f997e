// Addresses come from the page, because the site may run under a path. Scripts add only their queries.

export function withQuery(address, values) {
  const url = new URL(address, location.href);
  for (const [name, value] of Object.entries(values)) url.searchParams.set(name, value);
  return url.href;
}
