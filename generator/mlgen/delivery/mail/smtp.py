"""Handing emails to a mail server, at a limited rate."""

import smtplib
import ssl
import time
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from mlgen.delivery.mail.messages import MailRoute, sender_address
from mlgen.delivery.routes import Delivery, NetworkRoute, RefusedError, UncertainError
from mlgen.delivery.settings import Connection, is_loopback
from mlgen.support.errors import MlgenError

# Seconds before each new try, after a refusal that the server calls temporary.
WAITS = (5, 20, 60)
_TIMEOUT = 120
_IMPLICIT_TLS_PORT, _STARTTLS_PORT = 465, 587
# So many students in a row who are put off mean that the server will take no more today.
_MOST_PUT_OFF = 3

_Reply = tuple[int, bytes | str]


class _TemporaryError(Exception):
    pass


class SmtpRoute(MailRoute, NetworkRoute):
    name = "email"

    def __init__(self, connection: Connection, password: str, per_minute: float) -> None:
        self._host, self._port, self._is_implicit = _server_address(connection.needed("server"))
        self.sender = sender_address(connection.needed("sender"))
        super().__init__(
            f"by email from {self.sender}, through {self._host}:{self._port}", connection.values
        )
        self._user, self._password = connection.values.get("user", ""), password
        if not (self._user + password).isascii():
            raise MlgenError("The user and password must be ASCII. Make an app password.")
        if per_minute <= 0:
            raise MlgenError("--per-minute must be above 0.")
        self._interval, self._next_time, self._put_off = 60 / per_minute, 0.0, 0
        self._smtp: smtplib.SMTP | None = None

    def deliver(self, delivery: Delivery, begin: Callable[[str], None]) -> None:
        message = self.message(delivery)
        content, reference = message.as_bytes(), str(message["Message-ID"])
        for wait in (0, *WAITS):
            time.sleep(max(wait, self._next_time - time.monotonic()))
            self._next_time = time.monotonic() + self._interval
            try:
                self._hand_over(delivery.destination, content, lambda: begin(reference))
            except _TemporaryError as error:
                why = f"the server put it off ({error})"
            else:
                self._put_off = 0
                return
        self._put_off += 1
        raise (MlgenError if self._put_off >= _MOST_PUT_OFF else RefusedError)(why)

    def close(self) -> None:
        if smtp := self._smtp:
            self._smtp = None
            with suppress(OSError), smtp:
                pass

    def _hand_over(self, to: str, content: bytes, begin: Callable[[], None]) -> None:
        smtp = self._smtp or self._connect()
        try:
            self._check(smtp.mail(self.sender.addr_spec), MlgenError, "the sender")
            self._check(smtp.rcpt(to), RefusedError, "the address")
        except OSError as error:
            self.close()
            raise _TemporaryError(error) from None
        begin()
        reply: _Reply
        try:
            reply = smtp.data(content)
        except smtplib.SMTPDataError as error:
            reply = error.smtp_code, error.smtp_error
        except OSError:
            self.close()
            raise UncertainError("the connection broke, so it may or may not have gone") from None
        self._check(reply, RefusedError, "the message")

    def _check(self, reply: _Reply, permanent: type[Exception], what: str) -> None:
        if reply[0] // 100 == 2:
            return
        self.close()  # a new connection starts clean, whatever state this one is in
        if reply[0] // 100 == 4:
            raise _TemporaryError(_said(*reply))
        raise permanent(f"the server refused {what} ({_said(*reply)})")

    def _connect(self) -> smtplib.SMTP:
        context, host, port = ssl.create_default_context(), self._host, self._port
        try:
            smtp = self._smtp = (
                smtplib.SMTP_SSL(host, port, timeout=_TIMEOUT, context=context)
                if self._is_implicit
                else smtplib.SMTP(host, port, timeout=_TIMEOUT)
            )
            smtp.ehlo()
            if not self._is_implicit and (smtp.has_extn("starttls") or not is_loopback(host)):
                smtp.starttls(context=context)
                smtp.ehlo()
            if self._user:
                smtp.login(self._user, self._password)
        except OSError as error:
            self.close()
            raise self._explained(error) from None
        return smtp

    def _explained(self, error: OSError) -> Exception:
        """Never with the server's answer to a password, which might repeat it."""
        host = f"{self._host}:{self._port}"
        if isinstance(error, smtplib.SMTPResponseException) and error.smtp_code // 100 == 4:
            return _TemporaryError(error.smtp_code)
        if isinstance(error, smtplib.SMTPAuthenticationError):
            return MlgenError(f"{host} refused the user or password. It may need an app password")
        if isinstance(error, ssl.SSLCertVerificationError):
            return MlgenError(
                f"the certificate of {host} is not trusted ({error.verify_message}). If your "
                "school issues its own, name its file in SSL_CERT_FILE"
            )
        if isinstance(error, smtplib.SMTPNotSupportedError):
            return MlgenError(f"{host} offers no encryption or no login ({error}) Try port 465")
        return MlgenError(f"{host} cannot be reached ({error}). Check --server")


def _server_address(typed: str) -> tuple[str, int, bool]:
    """The host, the port, and whether TLS begins before the first word."""
    with suppress(ValueError):
        parts = urlsplit(typed if "://" in typed else f"smtp://{typed}")
        if parts.hostname and parts.scheme in ("smtp", "smtps") and "@" not in typed:
            parts.hostname.encode("idna")
            port = parts.port or (_IMPLICIT_TLS_PORT if parts.scheme == "smtps" else _STARTTLS_PORT)
            return parts.hostname, port, parts.scheme == "smtps" or port == _IMPLICIT_TLS_PORT
    raise MlgenError("Give the mail server as smtp.b.edu, smtp.b.edu:587 or smtps://smtp.b.edu.")


def _said(code: int, text: bytes | str) -> str:
    words = text if isinstance(text, str) else text.decode("ascii", "replace")
    return f"{code} {' '.join(words.split())[:200]}"
