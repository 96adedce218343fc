export function listener(router) {
  return async (request, response) => {
    try {
      const found = router.match(request.method, request.url);
      if (found) await found.handler(request, response, found.params);
      else response.writeHead(404).end();
    } catch (error) {
      response.writeHead(error instanceof URIError ? 400 : 500).end();
    }
  };
}
