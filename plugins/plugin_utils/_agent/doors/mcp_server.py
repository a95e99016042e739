"""The MCP door: on the private socket for a stdio client, and as streamable HTTP on loopback."""

from __future__ import annotations

import asyncio
import hmac
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Any, cast

import mcp_types as types
import uvicorn
from mcp.server import Server
from mcp.server.stdio import stdio_server
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from .. import tools
from ..gateway import Gateway
from .client import SERVER_NAME


def _server(gateway: Gateway) -> Server[Any]:
    async def list_tools(context: object, parameters: object) -> types.ListToolsResult:
        schemas = {name: tools.schema_of(name, gateway) for name in tools.TOOLS}
        return types.ListToolsResult(
            tools=[
                types.Tool(name=name, description=schema.pop("description"), input_schema=schema)
                for name, schema in schemas.items()
            ]
        )

    async def call_tool(context: object, parameters: types.CallToolRequestParams) -> types.CallToolResult:
        outcome = await tools.call(gateway, parameters.name, parameters.arguments or {}, "mcp")
        return types.CallToolResult(content=[types.TextContent(text=outcome.text)], is_error=outcome.is_error)

    return Server(SERVER_NAME, instructions=tools.briefing(gateway), on_list_tools=list_tools, on_call_tool=call_tool)


class _Lines:
    """A connection, as the text files that the SDK's stdio transport takes."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def __aiter__(self) -> AsyncIterator[str]:
        with suppress(ConnectionError, ValueError):
            async for line in self._reader:
                yield line.decode(errors="replace")

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        with suppress(ConnectionError):
            await self._writer.drain()


async def serve_stream(gateway: Gateway, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    server, lines = _server(gateway), cast(Any, _Lines(reader, writer))
    async with stdio_server(lines, lines) as (requests, replies):
        await server.run(requests, replies, server.create_initialization_options())


class _WebServer(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """They are the supervisor's."""
        yield


@asynccontextmanager
async def serving_http(gateway: Gateway, token: str) -> AsyncIterator[str]:
    """Yield the server's URL."""
    application = _server(gateway).streamable_http_app(stateless_http=True)

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        given = dict(scope.get("headers", ())).get(b"authorization", b"")
        if scope["type"] == "lifespan" or hmac.compare_digest(given, f"Bearer {token}".encode()):
            await application(scope, receive, send)
        else:
            refusal = PlainTextResponse("This trial's token is needed.", 401, {"WWW-Authenticate": "Bearer"})
            await refusal(scope, receive, send)

    config = uvicorn.Config(
        guarded, log_config=None, ws="none", lifespan="on", proxy_headers=False, timeout_graceful_shutdown=1
    )
    server = _WebServer(config)
    # Without the protocol's number, asyncio leaves Nagle's algorithm on, which costs each call 40 ms.
    with socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield url
        finally:
            server.should_exit = True
            await serving
