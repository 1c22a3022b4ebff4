"""A real SMTP server on loopback, with a certificate from an authority made for the test."""

import socket
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

PASSWORD = "secret-password"
AUTHORITY = trustme.CA()


class Mailbox:
    """`refusals` has the next answers to an address, and `after_data` to a message for it."""

    address = ""

    def __init__(self):
        self.messages, self.refusals, self.after_data = [], {}, {}

    def to(self, address):
        return [message for recipients, message in self.messages if recipients == [address]]

    def received(self, address):
        return [part.get_content() for each in self.to(address) for part in each.iter_attachments()]

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if self.refusals.get(address):
            return self.refusals[address].pop(0)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        answers = self.after_data.get(envelope.rcpt_tos[0])
        answer = answers.pop(0) if answers else "250 OK"
        if answer in ("250 OK", "hang up"):
            message = message_from_bytes(envelope.content, policy=policy.default)
            self.messages.append((envelope.rcpt_tos, message))
        if answer == "hang up":
            server.transport.abort()
        return answer


def _check_login(server, session, envelope, mechanism, login):
    return AuthResult(success=login.password == PASSWORD.encode(), handled=False)


@contextmanager
def mail_server(security="starttls", certified="127.0.0.1"):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    AUTHORITY.issue_cert(certified).configure_cert(context)
    settings = {
        "starttls": {"tls_context": context, "require_starttls": True, "auth_required": True},
        "implicit": {"ssl_context": context, "auth_require_tls": False},
        "plain": {},
    }[security]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    box = Mailbox()
    box.address = f"{'smtps://' * (security == 'implicit')}127.0.0.1:{port}"
    controller = Controller(
        box, "127.0.0.1", port, server_hostname="mail", authenticator=_check_login, **settings
    )
    controller.start()
    try:
        yield box
    finally:
        controller.stop()
