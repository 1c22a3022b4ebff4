import os
import time
from io import BytesIO
from itertools import count
from types import SimpleNamespace

import pikepdf
import pytest

from helpers.canvas_stand_in import TOKEN, Canvas
from helpers.mail_server import AUTHORITY, PASSWORD, mail_server


@pytest.fixture(autouse=True)
def _quick_pdfs(request, toys, monkeypatch):
    """Every printing gives other bytes, so that each file can be told from all others."""
    numbers = count()

    def pdf(*_, **__):
        with pikepdf.new() as made:
            made.add_blank_page()
            made.docinfo["/Title"] = str(next(numbers))
            made.save(content := BytesIO())
        return content.getvalue()

    names = ["assignment.printing.key_pdf", "assignment.printing.marking_sheet_pdf"]
    names += ["marking.reports.feedback.marking_pdf", "marking.reports.report.marking_pdf"]
    names += ["assignment.printing.paper_pdf"] * ("real_papers" not in request.fixturenames)
    for name in names:
        monkeypatch.setattr(f"mlgen.{name}", pdf)


@pytest.fixture
def real_papers():
    """Turns `_quick_pdfs` off for papers."""


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds of each wait, none of which happens. No setting or proxy comes from outside."""
    for name in list(os.environ):
        if name.upper().startswith("MLGEN_") or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "*")
    seconds = []
    clock = SimpleNamespace(sleep=seconds.append, monotonic=time.monotonic)
    for module in ("mail.smtp", "canvas.client", "canvas.route"):
        monkeypatch.setattr(f"mlgen.delivery.{module}.time", clock)
    return seconds


@pytest.fixture
def mail_account(monkeypatch, tmp_path):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    monkeypatch.setenv("MLGEN_SENDER", "Dr Rahman <teacher@b.edu>")
    monkeypatch.setenv("MLGEN_SMTP_PASSWORD", PASSWORD)


@pytest.fixture
def mail(mail_account, monkeypatch):
    with mail_server() as box:
        monkeypatch.setenv("MLGEN_SMTP_SERVER", box.address)
        monkeypatch.setenv("MLGEN_SMTP_USER", "teacher")
        yield box


@pytest.fixture
def canvas(monkeypatch):
    """Each student is known by another kind of account."""
    with Canvas().running() as site:
        site.enrol(13, "Wei, Chen", sis_user_id="3")
        site.enrol(12, "Benjamin Silva", login_id="ben@b.edu")
        site.enrol(11, "Ada Okafor", email="Ada@B.edu")
        monkeypatch.setenv("MLGEN_CANVAS_URL", site.url)
        monkeypatch.setenv("MLGEN_CANVAS_COURSE", "1")
        monkeypatch.setenv("MLGEN_CANVAS_TOKEN", TOKEN)
        yield site
    assert not any(site.tokens_at_store)
