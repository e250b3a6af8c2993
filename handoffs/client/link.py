"""What `handoffs init` leaves for a folder: the server, an agent's token, and the current task and run."""

from __future__ import annotations

import json
import os

from handoffs.client.errors import Problem
from handoffs.client.folders import git_folder, main_git_folder, upwards
from handoffs.client.home import write_privately

_IN_GIT_FOLDER = "handoffs-link.json"
_OUTSIDE_GIT = os.path.join(".handoffs", "link.json")
_FIELDS = ("url", "token", "task", "run")


class Link:
    def __init__(self, root: str, url: str, token: str = "", task: str = "", run: str = "") -> None:
        self.root, self.url, self.token, self.task, self.run = root, url, token, task, run

    def save(self) -> None:
        own = git_folder(self.root)
        path = os.path.join(own, _IN_GIT_FOLDER) if own else os.path.join(self.root, _OUTSIDE_GIT)
        try:
            if not own:
                # For the day when this folder becomes a repository.
                write_privately(os.path.join(os.path.dirname(path), ".gitignore"), "*\n")
            write_privately(path, json.dumps({name: getattr(self, name) for name in _FIELDS}), durably=True)
        except OSError as error:
            raise Problem("bad_link", f"The link {path} cannot be written: {error.strerror}.") from None


def find_link(folder: str) -> Link | None:
    return next(filter(None, map(link_of, upwards(folder))), None)


def link_of(root: str) -> Link | None:
    own = git_folder(root)
    link = (_load(root, own, _IN_GIT_FOLDER) if own else None) or _load(root, root, _OUTSIDE_GIT)
    # A worktree starts with its repository's link, but a run belongs to the folder that started it.
    if not link and own and (main := main_git_folder(own)) and (link := _load(root, main, _IN_GIT_FOLDER)):
        link.run = ""
    return link


def _load(root: str, folder: str, name: str) -> Link | None:
    path = os.path.join(folder, name)
    try:
        with open(path, "rb") as file:
            saved = json.load(file)
        return Link(root, *(saved[field].strip() for field in _FIELDS))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise Problem("bad_link", f"The link {path} cannot be read. Make it again with `handoffs init`.") from None
