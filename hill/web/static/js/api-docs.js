// Shows the OpenAPI document. The validator is off, because it would send our address to another site.

const domNode = document.getElementById("reference");
SwaggerUIBundle({ domNode, url: domNode.dataset.url, deepLinking: true, validatorUrl: null, defaultModelsExpandDepth: -1 });
