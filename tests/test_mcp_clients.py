"""The official Python and TypeScript clients drive the server, in both styles."""

import asyncio
import json
import subprocess
import sys

import pytest

from tests.support import tools
from tests.support.cli import ROOT, wait_until
from tests.support.mcp import seat_judges

TOOLS = ["review", "deliberate", "dispose", "result"]
HAND_OVER_S = "1.5"  # room to cancel a call before it is handed over, on a busy machine too


def hanging_judges(server):
    return sum("This one hangs" in seen.prompt for seen in server.seen)


def was_cancelled(cli):
    rows = cli("history", "--json", "--search", "This one hangs").json
    return rows and "cancelled" in cli("show", rows[0]["id"], "--json").json["reason"]


@pytest.mark.skipif(sys.version_info < (3, 10), reason="the Python client needs 3.10")
@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_the_python_client(cli, server, mode, version):
    from mcp import Client, StdioServerParameters

    release = seat_judges(cli, server)
    arguments = ["-m", "mjc.mcp", "--hand-over", HAND_OVER_S]
    progress = []

    async def hear(step, total, message):
        progress.append(step)

    async def drive():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=cli.env), mode=mode) as c:

            def review(output, **more):
                return c.call_tool("review", {"task": "Describe the bridge.", "output": output}, **more)

            async def finish(reply):
                while job_id := reply.structured_content.get("job_id"):
                    reply = await c.call_tool("result", {"job_id": job_id})
                return reply.structured_content

            assert c.protocol_version == version
            assert [tool.name for tool in (await c.list_tools()).tools] == TOOLS
            assert (await finish(await review("It opened in 1958.")))["verdict"] == "revise"
            assert (await review(" ")).is_error

            hanging = asyncio.create_task(review("This one hangs."))
            await asyncio.to_thread(wait_until, lambda: hanging_judges(server))
            hanging.cancel()

            slow = await review("This one is slow.", progress_callback=hear)
            assert slow.structured_content["status"] == "running" and progress
            release.set()
            assert (await finish(slow))["verdict"] == "pass"
            await asyncio.to_thread(wait_until, lambda: was_cancelled(cli))

    asyncio.run(drive())


def drive_typescript(cli, server, folder, style, server_arguments):
    release = seat_judges(cli, server)
    started = json.dumps({"command": sys.executable, "args": ["-m", "mjc.mcp", *server_arguments], "env": cli.env})
    command = ["node", ROOT / "tests" / "clients" / "drive.mjs", folder, style, started]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:
        try:
            wait_until(lambda: hanging_judges(server))
            print("cancel", file=node.stdin, flush=True)
            assert node.stdout.readline() == "handed over\n"
            wait_until(lambda: was_cancelled(cli))  # while the server still runs, since its end cancels everything
            release.set()
            return json.loads(node.communicate(timeout=60)[0])
        finally:
            release.set()
            node.kill()


@pytest.mark.parametrize(
    ("style", "version"), [("sdk", None), ("handshake", "2025-11-25"), ("stateless", "2026-07-28")]
)
def test_the_typescript_clients(cli, server, outer_environ, style, version):
    folder = tools.need(tools.typescript_clients, outer_environ)
    seen = drive_typescript(cli, server, folder, style, ["--hand-over", HAND_OVER_S])
    assert (seen.get("version"), seen["tools"], seen["errors"]) == (version, TOOLS, [])
    assert seen["quick"]["structuredContent"]["verdict"] == "revise" and seen["bad"]["isError"]
    assert seen["cancelled"] == "cancelled"
    assert seen["slow"]["structuredContent"]["status"] == "running" and seen["progress"]
    assert seen["fetched"]["structuredContent"]["verdict"] == "pass"
