"""An SMTP server on loopback that keeps what it is sent."""

import email
import email.policy
import re

from aiosmtpd.controller import Controller

from tests.installation import free_port


class Mailbox:
    def __init__(self):
        self.port, self.messages, self.refused, self._server = free_port(), [], set(), None

    def start(self):
        self._server = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="localhost")
        self._server.start()

    def stop(self):
        if self._server:
            self._server.stop()
            self._server = None

    def take(self):
        taken, self.messages = self.messages, []
        return taken

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


def text_of(message):
    return message.get_body(["plain"]).get_content()


def link_in(message, ending):
    return re.search(rf"http://\S+{ending}(?=\s)", text_of(message))[0]
