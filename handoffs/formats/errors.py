class UnreadableFile(ValueError):
    """A file that cannot be imported. The message names the cause and says what to do."""
