"""Fills in and sends the forms of a page, as a browser without JavaScript would."""

from html.parser import HTMLParser


class PageForm(HTMLParser):
    """The first form on a page that has a control of this name."""

    def __init__(self, response, having):
        super().__init__()
        self.client, self.path, self.forms, self.open = response.client, response.request["PATH_INFO"], [], None
        self.feed(response.content.decode())
        self.action, self.values = next(form for form in self.forms if having in form[1])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append((given.get("action", self.path), {}))
        elif tag == "input" and "name" in given and (given["type"] not in ("checkbox", "radio") or "checked" in given):
            value = given.get("value", "on" if given["type"] == "checkbox" else "")
            self.forms[-1][1][given["name"]] = value.replace("\n", "") if given["type"] == "text" else value
        elif tag in ("textarea", "select"):
            self.open = tag, given["name"]
            self.forms[-1][1][given["name"]] = ""
        elif tag == "option" and "selected" in given:
            self.forms[-1][1][self.open[1]] = given["value"]

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.forms[-1][1][self.open[1]] = data.replace("\r\n", "\n").removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self.open = None

    def send(self, **typed):
        """`R1_text` stands for the control `R1-text`. Returns the page that it leads to."""
        values = self.values | {
            name if name in self.values else name.replace("_", "-"): value for name, value in typed.items()
        }
        sent = {name: value.replace("\r\n", "\n").replace("\n", "\r\n") for name, value in values.items()}
        return self.client.post(self.action, sent, follow=True)
