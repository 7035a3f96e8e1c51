"""Tools from an OpenAPI file and from an MCP server, simulated or real."""

import json
import shlex
import sys

import pytest
from fastapi import FastAPI, HTTPException
from pydantic import BaseModel

import driftsim
from driftsim.core.messages import call_message
from driftsim.core.records import Call
from driftsim.environments.calls.tools import Tool
from driftsim.importers.services import read_service
from driftsim.runs.folder import read_episodes
from tests.served import served

MCP_SERVER = """
from driftsim.server.mcp_tools import MCPServer
from mcp.types import ToolAnnotations

server, made = MCPServer("shop", log_level="ERROR"), []

@server.tool(annotations=ToolAnnotations(readOnlyHint=True))
def stock(sku: str) -> int:
    return 3

@server.tool(name="shop.refund_order")
def refund_order(order_id: str, amount: float) -> str:
    made.append((order_id, amount))
    return "Refund R-77 is made."

if __name__ == "__main__":
    server.run()
"""


class Refund(BaseModel):
    amount: float
    note: str | None = None
    earlier: "Refund | None" = None


@pytest.fixture(scope="module")
def shop():
    app, made = FastAPI(), []

    @app.get("/orders", operation_id="orders")
    def orders(status: str, page: int = 1):
        return []

    @app.post("/orders/{order_id}/refund", operation_id="refund_order")
    def refund(order_id: str, body: Refund):
        if order_id != "A-1043":
            raise HTTPException(404, "No such order.")
        made.append((order_id, body.amount))
        return {"refund": "R-77"}

    with served(app) as url:
        yield url, made


def refund_twice(tools, tmp_path, name, order, **options):
    """An agent that tries a wrong order first, if it is given two."""
    call = {"name": name, "arguments": {"order_id": order[-1], "amount": 45}}
    (tmp_path / "t.json").write_text(
        json.dumps([{"instruction": f"Refund $45 on order {order[-1]}.", "calls": [call]}])
    )

    def agent(messages, tools):
        done = sum(message["role"] == "tool" for message in messages)
        return call_message(name, {"order_id": order[done], "amount": 45}, "a") if done < len(order) else "Done."

    options |= {"personas": ["rational"], "faults": ["capability_mismatch"], "fresh": True}
    driftsim.generate(tmp_path / "t.json", tools=tools, agent=agent, out=tmp_path / "run", **options)
    [episode] = read_episodes(tmp_path / "run")
    return episode.success, [message["content"] for message in episode.messages if message["role"] == "tool"]


def test_an_operation_becomes_a_tool_with_its_parameters_and_its_bodys_fields(shop):
    orders, refund = read_service(f"{shop[0]}/openapi.json")[0].tools
    assert (orders.action, orders.parameters["required"], orders.route.query) == (
        "read",
        ["status"],
        ("status", "page"),
    )
    assert (refund.action, refund.parameters["required"]) == ("request", ["order_id", "amount"])
    assert refund.problem_with({"order_id": "A", "amount": 1, "earlier": {"amount": 2}}) is None
    assert "earlier" in refund.problem_with({"order_id": "A", "amount": 1, "earlier": {"amount": "two"}})


def test_a_yaml_document_with_shared_parts_is_read(tmp_path):
    (tmp_path / "api.yaml").write_text("""
openapi: 3.0.0
info: {title: Shop, version: 1}
paths:
  /get-rid-of/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    delete: {responses: {204: {description: Gone}}}
    put:
      operationId: replace
      requestBody:
        content: {application/json: {schema: {allOf: [{$ref: '#/components/schemas/Pet'}, {required: [age]}]}}}
      responses: {}
components:
  parameters: {id: {name: id, in: path, required: true, schema: {type: integer, minimum: 1}}}
  schemas: {Pet: {type: object, properties: {age: {type: integer}, born: {type: string, readOnly: true}}}}
""")
    replace, delete = read_service(tmp_path / "api.yaml")[0].tools
    assert (delete.name, delete.risky) == ("delete_get-rid-of_id", True)
    assert (list(replace.parameters["properties"]), replace.parameters["required"]) == (["id", "age"], ["id", "age"])
    assert replace.route.request({"id": 7, "age": 2}) == ("/get-rid-of/7", {"params": [], "json": {"age": 2}})
    with pytest.raises(ValueError, match="only dots"):
        replace.route.request({"id": ".."})


@pytest.mark.parametrize(
    ("document", "said"),
    [
        ({"swagger": "2.0"}, "Swagger 2"),
        ({"openapi": "3.1.0", "paths": {}}, "it has no tools"),
        ({"openapi": "3.1.0", "paths": {"/a": {"$ref": "other.yaml#/a"}}}, "other.yaml#/a is not in this file"),
        ({"openapi": "3.1.0", "paths": {"/a": {"get": {"parameters": 3}}}}, "paths./a.get.parameters"),
    ],
)
def test_a_document_that_cannot_be_used_says_why(tmp_path, document, said):
    (tmp_path / "api.json").write_text(json.dumps(document))
    with pytest.raises(driftsim.InputError, match=said):
        read_service(tmp_path / "api.json")


def test_a_generators_slips_do_not_cost_the_whole_document(tmp_path):
    name = {"type": "string", "required": True, "pattern": r"^\p{L}+$"}
    body = {"content": {"application/json": {"schema": {"type": "object", "properties": {"name": name}}}}}
    operation = {"operationId": "pet", "requestBody": body, "responses": {"200": {}}}
    document = {"openapi": "3.0.3", "paths": {"/pet": {"post": operation, "put": operation}}}
    (tmp_path / "api.json").write_text(json.dumps(document))
    tools = read_service(tmp_path / "api.json")[0].tools
    assert {tool.name: list(tool.parameters["properties"]) for tool in tools} == {"pet": ["name"], "put_pet": ["name"]}


@pytest.mark.parametrize(
    ("name", "looks"), [("get_or_create_owner", False), ("check_in_pet", False), ("check_stock_in_store", True)]
)
def test_a_name_that_only_begins_like_a_look_up_is_none(name, looks):
    assert Tool(name=name).says_it_looks is looks


def test_calls_are_simulated_unless_an_address_is_given_for_them(shop, tmp_path):
    (url, made), tools = shop, f"{shop[0]}/openapi.json"
    assert (refund_twice(tools, tmp_path, "refund_order", ["A-1043"])[0], made) == (True, [])
    found = refund_twice(tools, tmp_path, "refund_order", ["A-1", "A-1043"], real_tools=url)
    assert found == (True, ['Error: 404. {"detail":"No such order."}', '{"refund":"R-77"}'])
    assert made == [("A-1043", 45)]


def test_a_scripted_reference_gets_no_real_tools(shop, tmp_path):
    with pytest.raises(driftsim.InputError, match="on purpose"):
        driftsim.generate("services", out=tmp_path, real_tools=shop[0])


def test_an_mcp_servers_tools_are_listed_and_called_only_when_asked(tmp_path):
    exec(MCP_SERVER, names := {"__name__": "shop"})
    with served(names["server"].streamable_http_app()) as url:
        tools = read_service(url := f"{url}/mcp")[0].tools
        assert [(tool.name, tool.action) for tool in tools] == [("stock", "read"), ("shop_refund_order", "request")]
        assert (refund_twice(url, tmp_path, "shop_refund_order", ["A-1043"])[0], names["made"]) == (True, [])
        found = refund_twice(url, tmp_path, "shop_refund_order", ["A-1043"], real_tools=url)
    assert (found, names["made"]) == ((True, ["Refund R-77 is made."]), [("A-1043", 45)])


def test_an_mcp_server_may_be_a_command(tmp_path):
    (tmp_path / "server.py").write_text(MCP_SERVER)
    service = read_service(f"mcp:{shlex.join([sys.executable, str(tmp_path / 'server.py')])}")[0]
    assert service.refusal(Call(tool="stock", arguments={"sku": 7})).malformed


def test_an_address_that_is_no_mcp_server_is_named(shop):
    with pytest.raises(driftsim.InputError, match=r"/nothing does not answer as an MCP server"):
        read_service(f"{shop[0]}/nothing?key=hunter2hunter2")
