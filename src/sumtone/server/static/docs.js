import { send } from "./api.js";
import { element } from "./dom.js";

const api = await (await fetch("openapi.json")).json();
const nameOf = (schema) => schema.$ref.split("/").pop();
const resolved = (schema) => api.components.schemas[nameOf(schema)];
const schemaOf = (part) => Object.values(part.content)[0].schema;

function typeOf(schema) {
  if (schema.$ref) return nameOf(schema);
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.enum || schema.const) return (schema.enum ?? [schema.const]).map((each) => `"${each}"`).join(" | ");
  if (schema.type === "array") return `list of ${typeOf(schema.items)}`;
  return schema.format === "binary" || schema.contentMediaType ? "file" : schema.type;
}

function table(rows) {
  const row = ([name, ...cells]) =>
    element("tr", {}, element("th", { scope: "row" }, name), ...cells.map((cell) => element("td", {}, cell)));
  return element("table", {}, ...rows.map(row));
}

function fields({ properties, required = [] }) {
  return table(
    Object.entries(properties).map(([name, field]) => [
      required.includes(name) ? name : `${name}?`,
      typeOf(field),
      field.description ?? "",
    ]),
  );
}

/** The inputs for a request, and a function that reads its body from them. */
function editor(requestBody) {
  if (!requestBody) return [null, () => undefined];
  if (requestBody.content["multipart/form-data"]) {
    return [element("input", { type: "file", name: "file", required: "", "aria-label": "File" }), (form) => new FormData(form)];
  }
  const examples = Object.entries(resolved(schemaOf(requestBody)).properties)
    .filter(([, field]) => field.examples)
    .map(([name, field]) => [name, field.examples[0]]);
  const example = JSON.stringify(Object.fromEntries(examples), null, 2);
  const area = element("textarea", { rows: 7, spellcheck: "false", "aria-label": "Request body" }, example);
  return [area, () => area.value];
}

function trial(path, method, requestBody) {
  const [input, body] = editor(requestBody);
  const output = element("pre", { role: "status" });
  const form = element("form", {}, input, element("button", { class: "primary" }, "Send"), output);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    output.textContent = "Waiting…";
    try {
      const response = await send(`.${path}`, { method, body: body(form) });
      output.textContent = `${response.status}\n${JSON.stringify(await response.json(), null, 2)}`;
    } catch {
      output.textContent = "The server did not answer.";
    }
  });
  return element("details", {}, element("summary", {}, "Try it"), form);
}

function route(path, method, { description, requestBody, responses }) {
  const request = requestBody
    ? [element("h3", {}, `Request, as ${Object.keys(requestBody.content)[0]}`), fields(resolved(schemaOf(requestBody)))]
    : [];
  return element(
    "section",
    { "aria-label": path },
    element("h2", {}, element("span", {}, method), path),
    element("p", {}, description),
    ...request,
    element("h3", {}, "Reply"),
    fields(resolved(schemaOf(responses[200]))),
    trial(path, method, requestBody),
  );
}

const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => [path, method.toUpperCase(), operation]),
);
const errors = Object.entries(operations[0][2].responses).filter(([status]) => status >= 400);
const nested = JSON.stringify(api.components.schemas);
const objects = Object.entries(api.components.schemas).filter(([name]) => nested.includes(`/${name}"`));

document.querySelector("main").append(
  element("p", {}, `Version ${api.info.version}. A field marked ? is optional.`),
  ...operations.map((operation) => route(...operation)),
  ...objects.map(([name, schema]) => element("section", {}, element("h2", {}, name), fields(schema))),
  element(
    "section",
    {},
    element("h2", {}, "Errors"),
    fields(resolved(schemaOf(errors[0][1]))),
    table(errors.map(([status, { description }]) => [status, description])),
  ),
);
