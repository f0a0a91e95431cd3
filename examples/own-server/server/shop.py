"""An MCP server on stdio, with no dependencies: one JSON-RPC message to a line."""
import json
import sys

orders = [7, 8]


def tool(name, description, properties, **annotations):
    schema = {"type": "object", "properties": properties, "required": list(properties)}
    return {"name": name, "description": description, "inputSchema": schema, "annotations": annotations}


TOOLS = [
    tool("list_orders", "List the open orders.", {}, readOnlyHint=True),
    tool("ship_order", "Ship an order.", {"id": {"type": "integer"}, "town": {"type": "string"}}, destructiveHint=False),
    tool("purge_orders", "Delete every order.", {}),
]


def call(name, arguments):
    if name == "ship_order":
        if arguments.get("id") not in orders:
            return {"isError": True, "content": [{"type": "text", "text": "No such order."}]}
        orders.remove(arguments["id"])
    if name == "purge_orders":
        orders.clear()
    return {"content": [{"type": "text", "text": f"Open orders: {orders}"}]}


for line in sys.stdin:
    request = json.loads(line)
    if "id" not in request:
        continue
    if request["method"] == "initialize":
        about = {"name": "shop", "version": "1"}
        result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": about}
    elif request["method"] == "tools/list":
        result = {"tools": TOOLS}
    elif request["method"] == "tools/call":
        result = call(request["params"]["name"], request["params"].get("arguments", {}))
    else:
        result = {}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
