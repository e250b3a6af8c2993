import logging

from handoffs.rules.secrets import mask


class MaskingFormatter(logging.Formatter):
    """Masks the whole line, since a traceback may quote a request or a connection's address."""

    def format(self, record: logging.LogRecord) -> str:
        return mask(super().format(record))
