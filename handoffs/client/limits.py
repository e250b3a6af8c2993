"""The server's limits, which a client must keep to without loading the server. A test holds the two together."""

MAX_BODY = 5_000_000
MAX_SOURCE = 50_000_000
MAX_SNAPSHOT = 1_000_000
MAX_TEXT = 20_000
MAX_OUTPUT = 200_000
MAX_PATCH = 2_000_000
MAX_PATH = 1_000
MAX_CHANGED = 1_000
MAX_FILES = 10_000
MAX_BRANCH = 255
MAX_NUMBER = 1e15
