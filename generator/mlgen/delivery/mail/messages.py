"""An email for each delivery, and the route that only saves them."""

import mimetypes
import re
from collections.abc import Collection, Sequence
from email import policy
from email.headerregistry import Address
from email.message import EmailMessage
from email.parser import BytesHeaderParser
from email.utils import formatdate, make_msgid
from pathlib import Path

from mlgen.assignment.deliveries import Kind
from mlgen.assignment.file_names import paper_file_names, slug
from mlgen.delivery.contents import NOUNS
from mlgen.delivery.recipients import email_key, paired_by_email
from mlgen.delivery.routes import Delivery, FileRoute, HeldError, Mark, Recipients, Route
from mlgen.model.marks import points_text
from mlgen.model.outcome import Outcome
from mlgen.model.paper import PaperHeader, Student
from mlgen.support.errors import MlgenError
from mlgen.support.outputs import Output, OutputKind

# One plain address, in which nothing can be read as a second one or as an encoded word.
_ADDRESS = r"[\w!#$&'*+/=^`{|}~-]+(?:\.[\w!#$&'*+/=^`{|}~-]+)*@[\w-]+(?:\.[\w-]+)*"
# Any server takes seven bits.
_POLICY = policy.SMTP.clone(cte_type="7bit")
_MAILER = "mlgen"


class MailRoute(Route):
    sender: Address

    @property
    def signature(self) -> str:
        return self.sender.display_name

    def find(self, students: Sequence[Student], kinds: Collection[Kind]) -> Recipients:
        usable = [key for key in map(email_key, students) if _is_address(key)]
        found = paired_by_email(students, zip(usable, usable, strict=True), "email address")
        for each in students:
            if email_key(each) and not _is_address(email_key(each)):
                found.unmatched[each.id] = "their email is not one plain address, such as a@b.edu"
        return found

    def mark(self, destination: str, outcome: Outcome) -> Mark:
        if outcome.points is None:
            raise HeldError("they are excused")
        return Mark(f"{points_text(outcome.points)}/{points_text(outcome.max_points)}")

    def message(self, delivery: Delivery) -> EmailMessage:
        message = EmailMessage(_POLICY)
        message["From"], message["To"] = self.sender, delivery.destination
        message["Subject"] = _header_text(delivery.subject)
        message["Date"] = formatdate(localtime=True)
        message["Message-ID"] = make_msgid(domain=self.sender.domain)
        message["X-Mailer"] = _MAILER
        message.set_content(delivery.text)
        for name, path in delivery.files:
            main, sub = (mimetypes.guess_type(name)[0] or "application/octet-stream").split("/")
            message.add_attachment(path.read_bytes(), maintype=main, subtype=sub, filename=name)
        return message


class EmlRoute(MailRoute, FileRoute):
    name = "eml"

    def __init__(self, out: Path, sender: str, assignment: str) -> None:
        super().__init__(f"as email files in {out}")
        self._out, self._assignment, self.sender = out, assignment, sender_address(sender)

    def find(self, students: Sequence[Student], kinds: Collection[Kind]) -> Recipients:
        self._ending = f".{slug(self._assignment)}-{NOUNS[next(iter(kinds))]}.eml"
        return super().find(students, kinds)

    def write(self, deliveries: Sequence[Delivery]) -> list[str]:
        headers = [PaperHeader(each.student, str(at), []) for at, each in enumerate(deliveries, 1)]
        paths = [self._out / (Path(each).stem + self._ending) for each in paper_file_names(headers)]
        outputs = [Output(path, OutputKind("an email", _is_own)) for path in paths]
        for output, delivery in zip(outputs, deliveries, strict=True):
            message = self.message(delivery)
            message["X-Unsent"] = "1"  # so that Outlook opens it as a draft
            output.write(message.as_bytes())
        # Such as that of a student who has left, or is now in review.
        for outdated in filter(_is_own, set(self._out.glob(f"*{self._ending}")) - set(paths)):
            outdated.unlink()
        return [f"Send the files in {self._out} that end in {self._ending} from your mail program."]


def sender_address(typed: str) -> Address:
    named = re.fullmatch(r'"?([^<>]*?)"?\s*<(.*)>', typed)
    name, address = (named[1], named[2]) if named else ("", typed)
    if not _is_address(address):
        raise MlgenError("Give the sender as a@b.edu, or as 'Your Name <a@b.edu>'.")
    return Address(_header_text(name), addr_spec=address)


def _is_address(text: str) -> bool:
    return len(text) <= 254 and bool(re.fullmatch(_ADDRESS, text, re.ASCII))


def _header_text(text: str) -> str:
    """On one line. Python decodes an encoded word, which could hold a line break too."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split()).replace("=?", "= ?")


def _is_own(path: Path) -> bool:
    with path.open("rb") as file:
        return BytesHeaderParser().parse(file)["X-Mailer"] == _MAILER
