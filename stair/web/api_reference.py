"""The OpenAPI schema as rows to print. FastAPI's own pages load their scripts from a CDN."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

Schema = dict[str, Any]


class Parameter(NamedTuple):
    name: str
    kind: str
    default: str
    description: str


class Operation(NamedTuple):
    method: str
    path: str
    description: str
    parameters: list[Parameter]  # of the query string, or of the JSON body


def operations(api: Schema) -> list[Operation]:
    return [
        Operation(method.upper(), path, operation["description"], _parameters(operation, api))
        for path, methods in api["paths"].items()
        for method, operation in methods.items()
    ]


def _parameters(operation: Schema, api: Schema) -> list[Parameter]:
    """What must be given comes first."""
    return [
        Parameter(
            name,
            _kind(schema),
            "required" if required else json.dumps(schema.get("default")),
            schema.get("description", ""),
        )
        for name, schema, required in sorted(_fields(operation, api), key=lambda it: not it[2])
    ]


def _fields(operation: Schema, api: Schema) -> Iterator[tuple[str, Schema, bool]]:
    for parameter in operation.get("parameters", ()):
        if parameter["in"] == "query":
            yield parameter["name"], parameter["schema"], parameter["required"]
    if body := operation.get("requestBody"):
        reference = body["content"]["application/json"]["schema"]["$ref"]
        model = api["components"]["schemas"][reference.rpartition("/")[2]]
        for name, schema in model["properties"].items():
            yield name, schema, name in model.get("required", ())


def _kind(schema: Schema) -> str:
    if "anyOf" in schema:
        return " or ".join(map(_kind, schema["anyOf"]))
    if "enum" in schema:
        return ", ".join(map(json.dumps, schema["enum"]))
    if "maximum" in schema:
        return f"{schema['type']}, {schema['minimum']:,g} to {schema['maximum']:,.0f}"
    return str(schema["type"])
