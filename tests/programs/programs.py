"""The three agent programs: this folder's own copies, with a scratch home, a made-up key and a scripted model."""

import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import suppress
from pathlib import Path

from tests.programs.replies import Reply

INSTALLED = Path(__file__).with_name("node_modules") / ".bin"
KEY = "made-up-key"


def is_isolated():
    return [name for _, name in socket.if_nameindex()] == ["lo"]


class Program:
    """`env` is the whole environment, and its HOME a scratch folder."""

    name = ready = ""  # the latter is on its screen once it takes keys
    slash_command = "/handoffs"
    options = ()

    def __init__(self, folder, env, model):
        self.folder, self.home, self.model, self.processes = folder, Path(env["HOME"]), model, []
        (self.home / "tmp").mkdir(exist_ok=True)
        (self.home / f".{self.name}").mkdir(exist_ok=True)
        self.executable = str(INSTALLED / self.name)
        self.env = env | {"TMPDIR": str(self.home / "tmp")} | self.set_up()

    def start(self, prompt, *script, resume=False, launcher=(), **variables):
        assert is_isolated(), "An agent program runs only where loopback is the only network."
        self.model.play(*script)
        with (self.home / "output").open("w") as output:
            process = subprocess.Popen(
                [*launcher, self.executable, *self.arguments(prompt, resume)],
                cwd=self.folder,
                env=self.env | variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    def run(self, prompt, *script, **options):
        """One prompt, to its end. Returns the model requests that it caused."""
        assert self.start(prompt, *script, **options).wait(180) == 0, self.output
        return self.model.requests

    def interactively(self):
        """The arguments for a terminal, with the questions of a first start already answered."""
        return self.options

    @property
    def output(self):
        return (self.home / "output").read_text()

    def kill(self):
        while self.processes:
            process = self.processes.pop()
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


class Claude(Program):
    name, ready = "claude", "for shortcuts"
    options = ("--permission-mode", "default", "--allowedTools", "Bash,Write,Agent,mcp__handoffs")

    def set_up(self):
        off = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER"]
        return {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": KEY} | dict.fromkeys(off, "1")

    def arguments(self, prompt, resume):
        return ["-p", prompt, "--output-format", "json", *self.options, *(["--continue"] if resume else [])]

    def interactively(self):
        project = {str(self.folder): {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["handoffs"]}}
        answers = {"hasCompletedOnboarding": True, "customApiKeyResponses": {"approved": [KEY]}, "projects": project}
        (self.home / ".claude.json").write_text(json.dumps(answers))
        return self.options

    def shell(self, command, **more):
        return Reply(tool="Bash", arguments={"command": command}, **more)

    def mcp(self, server, tool, arguments):
        return Reply(tool=f"mcp__{server}__{tool}", arguments=arguments)


class Codex(Program):
    name, ready, slash_command = "codex", "scripted default", "$handoffs"
    options = ("--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust")

    def set_up(self):
        (self.home / ".codex" / "config.toml").write_text(f"""\
model = "scripted"
model_provider = "scripted"
model_auto_compact_token_limit = 50000
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "{self.model.url}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects."{self.folder}"]
trust_level = "trusted"
""")
        return {"SCRIPTED_API_KEY": KEY}

    def arguments(self, prompt, resume):
        return ["exec", "--json", *self.options, *(["resume", "--last"] if resume else []), prompt]

    def shell(self, command, **more):
        return Reply(tool="exec_command", arguments={"cmd": command, "yield_time_ms": 30_000}, **more)

    def mcp(self, server, tool, arguments):
        return Reply(tool=tool, arguments=arguments, namespace=f"mcp__{server}")


class PlainCodex(Codex):
    """With no flags, as people start it. Only then do its terminals share one background process."""

    options = ()

    def kill(self):
        subprocess.run([self.executable, "app-server", "daemon", "stop"], env=self.env, capture_output=True, check=True)
        for left in (self.home / ".codex" / "app-server-daemon").glob("*.pid"):
            with suppress(ProcessLookupError):
                os.kill(json.loads(left.read_text())["pid"], signal.SIGTERM)
        shutil.rmtree(self.home / ".codex" / "packages", ignore_errors=True)  # its copy of itself


class Gemini(Program):
    name, ready = "gemini", "1 MCP server"
    options = ("--model", "gemini-2.5-flash", "--approval-mode", "yolo")

    def set_up(self):
        self.settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
        }
        (self.home / ".gemini" / "settings.json").write_text(json.dumps(self.settings))
        return {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def arguments(self, prompt, resume):
        options = ["--output-format", "json", *self.options]
        return ["--prompt", prompt, *options, *(["--resume", "latest"] if resume else [])]

    def shell(self, command, **more):
        return Reply(tool="run_shell_command", arguments={"command": command}, **more)

    def mcp(self, server, tool, arguments):
        return Reply(tool=f"mcp_{server}_{tool}", arguments=arguments)
