// Without `validatorUrl: null`, the viewer would send the address of the spec to its makers.
SwaggerUIBundle({ url: "/openapi.json", dom_id: "#docs", validatorUrl: null });
