const swaggerUi = /** @type {any} */ (window).SwaggerUIBundle;

// With no validator, the page asks nothing of any other host.
swaggerUi({ url: "openapi.json", dom_id: "#docs", validatorUrl: null });
