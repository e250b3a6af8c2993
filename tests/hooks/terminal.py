"""Stands in for an agent program: a process of its own, which runs hooks and commands as the real ones do."""

import json
import subprocess
import sys
import uuid

_PROGRAM = """
import json, subprocess, sys
for order in map(json.loads, sys.stdin):
    done = subprocess.run(order["command"], shell=True, input=order["input"], env=order["env"],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    print(json.dumps([done.returncode, done.stdout]), flush=True)
"""
_GEMINIS = {
    "UserPromptSubmit": "BeforeAgent",
    "PreToolUse": "BeforeTool",
    "PostToolUse": "AfterTool",
    "Stop": "AfterAgent",
}


class Answer(dict):
    @property
    def told(self):
        return self.get("hookSpecificOutput", {}).get("additionalContext", "")

    @property
    def blocked(self):
        """The reason, if the answer has the one form that blocks in all three programs."""
        return self["reason"] if self.keys() == {"decision", "reason"} and self["decision"] == "block" else ""


class Terminal:
    def __init__(self, shell, program, variables, shown_as=()):
        self.program, self.folder, self.env = program, shell.folder, shell.env | variables
        self.session = str(uuid.uuid4())
        self.transcript = shell.scratch / f"{self.session}.jsonl"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        name, *arguments = shown_as or [sys.executable]
        command = [name, "-Sc", _PROGRAM, *arguments]
        self.process = subprocess.Popen(command, executable=sys.executable, cwd=self.folder, env={}, text=True, **pipes)

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def execute(self, command, given="", **variables):
        print(json.dumps({"command": command, "input": given, "env": self.env | variables}), file=self.process.stdin)
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def hook(self, name, **fields):
        name = _GEMINIS.get(name, name) if self.program == "gemini" else name
        common = {"session_id": self.session, "cwd": str(self.folder), "transcript_path": str(self.transcript)}
        event = json.dumps(common | {"hook_event_name": name} | fields)
        status, printed = self.execute(f"handoffs hook {self.program}", event)
        assert status == 0, printed
        answer = Answer(json.loads(printed or "{}"))
        assert "hook failed" not in answer.get("systemMessage", ""), answer
        assert answer.get("hookSpecificOutput", {}).get("hookEventName", name) == name
        return answer

    def start(self, source="startup"):
        return self.hook("SessionStart", source=source)

    def clear(self):
        self.hook("SessionEnd", reason="clear")
        self.session = str(uuid.uuid4())
        return self.start("clear")

    def say(self, prompt):
        return self.hook("UserPromptSubmit", prompt=prompt)

    def end_turn(self):
        return self.hook("Stop", stop_hook_active=False)

    def log(self, row):
        with self.transcript.open("a") as file:
            print(json.dumps(row), file=file)

    def before(self, command):
        tool = "run_shell_command" if self.program == "gemini" else "Bash"
        self.call = {"tool_name": tool, "tool_input": {"command": command}}
        if self.program != "gemini":
            self.call["tool_use_id"] = f"call_{uuid.uuid4().hex}"
        return self.hook("PreToolUse", **self.call)

    def after(self, status, output):
        if self.program == "codex":
            item = {"type": "CommandExecution", "id": self.call["tool_use_id"], "exit_code": status}
            self.log({"type": "event_msg", "payload": {"type": "item_completed", "item": item}})
            return self.hook("PostToolUse", tool_response=output, **self.call)
        if self.program == "gemini":
            code = f"\nExit Code: {status}" if status else ""
            text = f"<untrusted_context>\nOutput: {output}{code}\nProcess Group PGID: 7\n</untrusted_context>"
            return self.hook("PostToolUse", tool_response={"llmContent": text}, **self.call)
        if status:
            return self.hook("PostToolUseFailure", error=f"Exit code {status}\n{output}", **self.call)
        return self.hook("PostToolUse", tool_response={"stdout": output, "stderr": ""}, **self.call)

    def run(self, command):
        """The answer that blocked it, or else the one that followed it."""
        if (answer := self.before(command)).blocked:
            return answer
        assert answer.told == ""
        sign = {
            "claude": {"CLAUDE_CODE_SESSION_ID": self.session},
            "codex": {"CODEX_SESSION_ID": self.session},
            "gemini": {"GEMINI_CLI": "1"},
        }
        self.status, printed = self.execute(command, **sign[self.program])
        self.printed = printed.strip()
        return self.after(self.status, self.printed)


def records(task, kind, *fields):
    return [tuple(record.get(name) for name in fields) for record in task.items("/records", kind=kind)]


def steps_of(task):
    return [run["steps"] for run in task.items("/runs")]
