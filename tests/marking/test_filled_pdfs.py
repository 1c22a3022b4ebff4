import random
import shutil
import zipfile
from functools import cache
from io import BytesIO
from pathlib import Path

import pikepdf
import pypdf
import pytest
from pikepdf import Dictionary, Name

from helpers.classroom import Classroom, answers_to, build, lost
from helpers.command_line import run
from helpers.filling import by_pdfium, by_pikepdf, by_pypdf, edited, printed_to_pdf, zipped
from mlgen import draw_exercise, grade, make_exam
from mlgen.marking.inputs.files import read_files
from mlgen.marking.inputs.files.filled_pdf import read_form
from mlgen.marking.participants import known_participants
from mlgen.marking.reading import read_answer
from mlgen.questions.views import blank_view
from mlgen.render.answer_boxes.fields import listed_options
from mlgen.support.errors import MlgenError
from mlgen.times.timestamps import read_time

ROSTER = """id,name,email
10007,Ada Bell,ada@x.org
10008,রিনা দাস,rina@x.org
10009,Cy van Dam,cy@x.org
"""
ADA, RINA, CY = "10007", "10008", "10009"
FAMILIES = ["svd-low-rank", "two-proportion-z-test"]
OPTION_FAMILIES = ["metropolis-hastings", "difference-in-differences", "symmetric-eigen"]
PHOTO = b"\xff\xd8\xff\xe0 a photo"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:  # keys take longest, and nothing here reads them
        for name in ("key_pdf", "marking_sheet_pdf"):
            patch.setattr(f"mlgen.assignment.printing.{name}", lambda *_: blank_pdf())
        home = tmp_path_factory.mktemp("fillable")
        build(home / "hw", ROSTER, families=FAMILIES, fillable=True)
        build(home / "exam", ROSTER, make_exam, families=["cohen-kappa"], versions=2, fillable=True)
    return home


@cache
def blank_pdf():
    with pikepdf.new() as pdf:
        pdf.add_blank_page()
        pdf.save(out := BytesIO())
    return out.getvalue()


class Room(Classroom):
    def paper(self, owner):
        return next((self.folder / "papers").glob(f"{owner}*")).read_bytes()

    def answers(self, owner):
        return answers_to(self.papers[owner])

    def filled(self, owner, changes=()):
        return by_pikepdf(self.paper(owner), self.answers(owner) | dict(changes))

    def mark(self, *paths, **options):
        return grade(self.folder, paths, feedback=False, report=False, **options)

    def review(self):
        return self.table("marks/review.csv")

    def statuses(self):
        return {row["id"]: row["status"] for row in self.table("marks/gradebook.csv")}


@pytest.fixture
def room(built, tmp_path):
    return Room(shutil.copytree(built / "hw", tmp_path / "course/hw"))


@pytest.fixture
def exam(built, tmp_path):
    return Room(shutil.copytree(built / "exam", tmp_path / "course/exam"))


def saved(name, content):
    """A file; or from a mapping, a zip or a folder."""
    path = Path(name)
    if isinstance(content, dict) and path.suffix != ".zip":
        for inner, each in content.items():
            saved(path / inner, each)
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(zipped(content) if isinstance(content, dict) else content)
    return path


def moodle(name, number, file="hw.pdf"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def as_tree(pdf):
    """As Acrobat saves it: `1a.1` under `1a`, and the value on a field above the widget."""
    parents, roots = {}, []
    for widget in pdf.Root.AcroForm.Fields:
        first, _, last = str(widget.T).partition(".")
        value = pikepdf.String(("\ufeff" + str(widget.V)).encode("utf-16-be"))
        field = pdf.make_indirect(Dictionary(T=last or first, V=value, TU=widget.TU, Kids=[widget]))
        del widget.T, widget.V, widget.TU, widget.NM
        widget.Parent = field
        if last and first not in parents:
            roots.append(parents.setdefault(first, pdf.make_indirect(Dictionary(T=first, Kids=[]))))
        if last:
            field.Parent = parents[first]
            parents[first].Kids.append(field)
        else:
            roots.append(field)
    pdf.Root.AcroForm.Fields = roots
    del pdf.trailer.Info


def pages_only(content):
    writer = pypdf.PdfWriter()
    for page in pypdf.PdfReader(BytesIO(content)).pages:
        writer.add_page(page)
    writer.write(out := BytesIO())
    return out.getvalue()


def without_stamps(pdf):
    del pdf.trailer.Info
    for field in pdf.Root.AcroForm.Fields:
        del field.TU, field.NM


def write_over(column):
    def edit(pdf):
        widget = next(each for each in pdf.Root.AcroForm.Fields if column == each.T)
        note = Dictionary(Subtype=Name.FreeText, Rect=widget.Rect, Contents="0.49")
        widget.P.Annots.append(note)

    return edit


def locked(content, password):
    return edited(content, id, encryption=pikepdf.Encryption(user=password, owner="owner"))


SAVERS = {
    "pypdf": by_pypdf,
    "incremental": lambda *given: by_pypdf(by_pikepdf(given[0], {"1b": "old"}), given[1], True),
    "pdfium": by_pdfium,
    "tree": lambda *given: edited(by_pikepdf(*given), as_tree),
    "no form": lambda *given: pages_only(by_pikepdf(*given)),
    "no stamps": lambda *given: edited(by_pikepdf(*given), without_stamps),
    "encrypted": lambda *given: locked(by_pikepdf(*given), ""),
}


@pytest.mark.parametrize("save", SAVERS.values(), ids=SAVERS)
def test_answers_and_paper_are_read_however_they_were_saved(room, save):
    answers, code = room.answers(ADA), room.papers[ADA].code
    form = read_form(save(room.paper(ADA), answers), {code})
    assert (form.code, form.answers, form.fault) == (code, answers, "")


def test_a_renamed_folder_is_marked_from_the_command_line(room):
    files = {"a": room.filled(ADA), "week/1/scan_2026_01_x.PDF": room.filled(RINA, {"2e": ""})}
    saved("pdfs", files | {".DS_Store": b"x", "3.pdf": room.filled(CY, {"2e": "0.4\r0.5"})})
    run(f"grade {room.folder} --responses pdfs --no-feedback --no-report")
    assert lost(room.mark()) == {ADA: 0, RINA: 1, CY: None}
    assert [(row["id"], row["typed"]) for row in room.review()] == [(CY, "0.4\n0.5")]


@pytest.mark.parametrize(
    "names",
    [
        [moodle("Ada Bell", 1), moodle("রিনা দাস", 2, "a/b.pdf"), moodle("Cy Dam", 3)],
        [f"{each}_assignsubmission_file_hw.pdf" for each in ("Bell Ada_1", "রিনা দাস_2", "Cy Dam_3")],
        [moodle("Teilnehmerin", number) for number in (1, 2, 3)],
        ["bellada_71_1_hw.pdf", "দাসরিনা_72_2_hw_1_2_x.pdf", "vandamcy_73_3_hw.pdf"],
        ["anon_aB3dE_1_hw.pdf", "anon_x1y2z_2_hw.pdf", "anon_12345_3_hw.pdf"],
    ],
)
def test_a_learning_systems_zip_is_marked(room, names):
    files = dict(zip(names, map(room.filled, (ADA, RINA, CY)), strict=True))
    path = saved("all.zip", files | {"__MACOSX/._hw.pdf": b"x"})
    assert lost(room.mark(path)) == {ADA: 0, RINA: 0, CY: 0}


@pytest.mark.parametrize("language", ["en", "bn"])
def test_each_option_in_a_fields_list_reads_as_that_option(language):
    exercises = [draw_exercise(each, 1, lang=language) for each in OPTION_FAMILIES]
    asked = [(e, p, b) for e in exercises for p in e.parts for b in p.blanks if b.options]
    assert len(asked) >= len(exercises)
    for exercise, part, blank in asked:
        texts = listed_options(blank_view(blank))
        read = [read_answer(text, blank, part.prompt, exercise.statement).value for text in texts]
        assert read == [option.value for option in blank.options]


def test_lateness_and_times_come_from_the_platform_alone(room):
    files = {"bellada_LATE_71_1_hw.pdf": room.filled(ADA), "vandamcy_73_3_hw.pdf": room.filled(CY)}
    files["vandamcy_73_4_x.zip"] = zipped({"submissions.csv": "file,time\nhw.pdf,2020-01-01"})
    read = read_files(saved("submissions.zip", files), {room.papers[ADA].code})
    assert [(each.sender.canvas_id, each.is_late, each.time) for each in read] == [
        ("71", True, None),
        ("73", False, None),
        ("73", False, None),
    ]


FAULTS = {
    "flattened": (lambda r: by_pdfium(r.paper(ADA), r.answers(ADA), True), "no answer boxes"),
    "printed": (lambda r: printed_to_pdf(by_pypdf(r.paper(ADA), r.answers(ADA))), "no answer box"),
    "typed on": (lambda r: edited(r.paper(ADA), write_over("2b")), "written over"),
    "partly typed on": (lambda r: edited(r.filled(ADA, {"2b": ""}), write_over("2b")), "written"),
    "unfilled": (lambda r: r.paper(ADA), "boxes are empty"),
    "photo": (lambda r: PHOTO, "not a PDF"),
    "Word": (lambda r: zipped({"word/document.xml": "<w/>"}), "not a PDF"),
    "empty": (lambda r: b"", "damaged"),
    "cut short": (lambda r: r.filled(ADA)[:3000], "damaged"),
    "last save cut": (
        lambda r: by_pypdf(r.filled(ADA, {"2b": "7"}), r.answers(ADA), True)[:-60],
        "damaged",
    ),
    "locked": (lambda r: locked(r.filled(ADA), "secret"), "password"),
    "someone else's": (lambda r: r.filled(CY), "sent by Ada Bell (10007), but is the paper of Cy"),
    "a page lost": (
        lambda r: edited(r.filled(ADA), lambda p: p.pages.remove(p=2)),
        "lost",
    ),
}


@pytest.mark.parametrize(("make", "why"), FAULTS.values(), ids=FAULTS)
def test_a_file_that_cannot_be_marked_goes_to_review_by_name(room, make, why):
    files = {moodle("Ada Bell", 1): make(room), moodle("Cy van Dam", 3): room.filled(CY)}
    marks = room.mark(saved("all.zip", files))
    assert (lost(marks), marks.missing) == ({ADA: None, CY: 0}, [RINA])
    [row] = room.review()
    assert (row["id"], row["name"]) == (ADA, "Ada Bell")
    assert row["why"].startswith(f"all.zip, {moodle('Ada Bell', 1)}: ")
    assert why in row["why"]
    assert room.statuses()[ADA] == "to review"


def test_with_no_sender_the_footer_or_the_files_name_tells_the_student(room):
    files = {"x.pdf": printed_to_pdf(room.filled(ADA)), f"{CY}.jpg": PHOTO, "IMG_1.jpg": PHOTO}
    marks = room.mark(saved("pdfs", files))
    assert [row["id"] for row in room.review()] == ["", CY, ADA]
    assert marks.missing == [RINA]
    assert "shown as missing may have sent one of these: IMG_1.jpg" in " ".join(marks.notices)


def test_another_assignments_paper_is_named_and_a_whole_zip_of_them_is_refused(room, exam):
    exam.mark(saved("x.pdf", room.filled(ADA)))
    [row] = exam.review()
    assert row["id"] == ADA
    assert "a paper of another assignment (hw)" in row["why"]
    with pytest.raises(MlgenError, match="all its papers are another's"):
        exam.mark(saved("all.zip", {each: room.filled(each) for each in (ADA, RINA, CY)}))


@pytest.mark.parametrize(
    ("files", "held"),
    [
        ({"bellada_71_1_hw.pdf": CY}, {ADA, CY}),
        ({"Ada Bell.pdf": CY}, {ADA, CY}),
        ({moodle("Dana Levi", 4): CY}, {CY}),
        ({moodle("Participant", 1): CY, moodle("Participant", 2): CY}, {CY}),
        ({moodle("Participant", 1): CY, moodle("Participant", 1, "2.pdf"): ADA}, {ADA, CY}),
    ],
)
def test_a_paper_from_anyone_but_its_owner_gives_no_total(room, files, held):
    marks = room.mark(saved("in", {name: room.filled(owner) for name, owner in files.items()}))
    assert lost(marks) == dict.fromkeys(held)


def test_a_listing_gives_senders_and_times(room):
    listing = "Handed in\nFile;Email;Time\nb.pdf;ADA@x.org;2026-03-01T09:00:00+00:00\n"
    listing += "a.pdf;ada@x.org;2026-03-02T09:00:00+00:00\n../gone.pdf;cy@x.org;\n"
    listing += "first.pdf;ada@x.org;2026-02-01T09:00:00+00:00\n"
    files = {"a.pdf": room.filled(ADA), "b.pdf": room.filled(ADA, {"2b": "7"}), "first.pdf": PHOTO}
    saved("gone.pdf", room.filled(CY))
    marks = room.mark(saved("pdfs", files | {"submissions.csv": listing.encode()}))
    assert lost(marks) == {ADA: 0, CY: None}
    assert "gone.pdf: submissions.csv lists it, but it is not there" in room.reasons()
    with pytest.raises(MlgenError, match="needs a column `file`"):
        room.mark(saved("pdfs", {"submissions.csv": b"name,time\na,b"}))


def test_a_late_file_is_penalised_even_if_its_answers_are_copied_into_a_table(room):
    listing = f"file,id,time\na.pdf,{ADA},2020-03-01 18:00\nb.jpg,{CY},2020-03-01 18:00\n"
    files = {"a.pdf": room.filled(ADA), "b.jpg": PHOTO, "submissions.csv": listing.encode()}
    flagged = saved("canvas.zip", {"দাসরিনা_LATE_72_2_hw.pdf": room.filled(RINA)})
    rules = {"due": "2020-03-01 12:00", "zone": "UTC", "late_per_day": 0.5, "missing": "zero"}
    half = room.papers[ADA].points / 2
    assert lost(room.mark(saved("in", files), flagged, **rules)) == {
        ADA: half,
        RINA: None,
        CY: None,
    }
    assert "it is late, and has no time" in room.reasons()
    assert lost(room.grade([room.perfect(CY)]))[CY] == half


def test_two_pdfs_that_disagree_with_no_times_wait_for_a_choice(room):
    paths = saved("a/hw.pdf", room.filled(ADA)), saved("b/hw.pdf", room.filled(ADA, {"2b": "7"}))
    assert lost(room.mark(*paths)) == {ADA: None}
    assert room.reasons().count("no time shows which is newer") == 2
    assert lost(room.settle({"decision": "ok"}, {"decision": "ignore"})) == {ADA: 0}


def test_other_files_beside_a_form_matter_only_if_it_has_gaps(room):
    files = {moodle("Ada Bell", 1, "x.zip"): zipped({"hw.pdf": room.filled(ADA), "1.jpg": PHOTO})}
    files[moodle("Participant", 3)] = room.filled(CY, {"2e": ""})
    files[moodle("Participant", 3, "2.jpg")] = PHOTO
    assert lost(room.mark(saved("all.zip", files))) == {ADA: 0, CY: None}
    assert lost(room.settle({"decision": "ok"})) == {ADA: 0, CY: 1}


def test_an_unread_file_is_settled_by_a_table_a_grid_or_a_word(room):
    names = {ADA: moodle("Ada Bell", 1), RINA: moodle("রিনা দাস", 2), CY: moodle("Cy van Dam", 3)}
    files = {names[ADA]: PHOTO, names[RINA]: PHOTO, names[CY]: room.paper(CY)}
    room.mark(path := saved("all.zip", files))
    most = room.papers[CY].points
    assert lost(room.settle(*[{"decision": "ok"}] * 3)) == {ADA: None, RINA: None, CY: most}
    room.grade([room.perfect(ADA) | {"2e": ""}])
    grid = room.write([{"id": RINA, "1": "0", "2": "1"}], "grid.csv")
    assert lost(room.mark(points=grid)) == {ADA: 1, RINA: most - 1, CY: most}
    assert lost(room.mark(path)) == {ADA: 1, RINA: most - 1, CY: most}


def test_downloads_and_tables_add_up_and_can_be_forgotten(room):
    ada, cy = moodle("Ada Bell", 1), moodle("Cy van Dam", 3)
    files = {ada: room.filled(ADA, {"2e": ""}), cy: printed_to_pdf(room.filled(CY))}
    table = room.write([room.perfect(RINA)])
    assert lost(room.mark(saved("all.zip", files), table)) == {ADA: 1, RINA: 0, CY: None}
    again = room.mark(saved("all (1).zip", files))
    assert (again.changes, again.notices, len(room.review())) == ([], [], 1)
    room.mark(forget="all (1).zip")
    assert lost(room.mark(saved("all.zip", files | {cy: room.filled(CY)})))[CY] == 0
    assert lost(room.grade([{"id": ADA, "2e": room.answers(ADA)["2e"]}], "fix.csv"))[ADA] == 0
    assert lost(room.mark(forget=["all.zip", "fix.csv"])) == {RINA: 0}


def test_an_exams_paper_is_the_typed_or_the_sending_students(exam):
    files = {"1.pdf": exam.filled("A", {"id": ADA}), "2.pdf": exam.filled("B", {"name": "রিনা দাস"})}
    marks = exam.mark(saved("pdfs", files), saved("m.zip", {moodle("Cy Dam", 3): exam.filled("B")}))
    assert lost(marks) == {ADA: 0, RINA: 0, CY: 0}
    other = saved("m.zip", {moodle("Cy Dam", 3): exam.filled("B", {"id": RINA})})
    assert lost(exam.mark(other))[CY] is None


def test_making_papers_fillable_keeps_their_numbers_and_codes(room, blank_pages):
    assert room.rebuild(roster=ROSTER, fillable=False).papers == room.papers


def test_no_name_leaves_the_folder(room, tmp_path):
    outside = saved("outside.pdf", room.filled(CY)).resolve()
    names = ["../../../escaped.pdf", f"{tmp_path}/escaped.pdf", "..\\escaped.pdf"]
    path = saved("in/deep/all.zip", dict.fromkeys(names, room.filled(ADA)) | {"=1+1\n.jpg": PHOTO})
    before = set(tmp_path.parent.rglob("escaped*"))
    assert lost(room.mark(path)) == {ADA: 0}
    assert set(tmp_path.parent.rglob("escaped*")) == before == set()
    try:
        Path("in/link.pdf").symlink_to(outside)
    except OSError:  # Windows, without the right to make links
        return
    assert CY not in lost(room.mark(Path("in")))
    assert "link.pdf: it is a link to something outside the folder" in room.reasons()


def test_limits_hold_one_students_file_and_refuse_a_whole_zip(room, monkeypatch):
    many = zipped({f"{number}.pdf": b"" for number in range(101)})
    files = {moodle("Ada Bell", 1): bytes(50 * 2**20 + 1), moodle("Cy Dam", 3, "x.zip"): many}
    files[moodle("রিনা দাস", 2)] = room.filled(RINA)
    assert lost(room.mark(saved("all.zip", files))) == {ADA: None, CY: None, RINA: 0}
    assert room.reasons().count("over 50 MB, or is a zip that holds too much") == 2
    with zipfile.ZipFile("huge.zip", "w") as archive:
        archive.writestr("a.pdf", b"")
        archive.filelist[0].file_size = 11 * 2**30
    saved("many.zip", dict.fromkeys(map(str, range(20_001)), b""))
    for name in ("huge.zip", "many.zip"):
        with pytest.raises(MlgenError, match="limit of 20,000 files or 10 GB"):
            room.mark(Path(name))


@pytest.mark.parametrize(
    ("path", "complaint"),
    [
        ("cut.zip", "not a whole zip"),
        ("empty", "has no files"),
        ("course", "the assignment itself"),
    ],
)
def test_what_holds_no_submissions_is_refused(room, path, complaint):
    saved("cut.zip", zipped({"a.pdf": room.paper(ADA)})[:-50])
    Path("empty").mkdir()
    with pytest.raises(MlgenError, match=complaint):
        room.mark(Path(path))


def test_a_mangled_pdf_or_zip_never_stops_the_reading(room):
    dice, code = random.Random(1), room.papers[ADA].code
    whole = {"pdf": room.filled(ADA), "zip": zipped({"hw.pdf": room.filled(ADA)})}
    files = {}
    for number, kind in enumerate([*whole] * 20):
        content = bytearray(whole[kind])
        for _ in range(dice.choice((1, 30))):
            content[-dice.randrange(1, dice.choice((120, len(content))))] = dice.randrange(256)
        files[f"{number}.{kind}"] = bytes(content)
    assert len(read_files(saved("all.zip", files), {code})) == len(files)


POLICY = {
    "due": "2020-12-18 17:00",
    "zone": "Europe/London",
    "late_per_day": 0.1,
    "cutoff": "3 days",
}
ON_TIME, DAY_2, DAY_8 = (f"{day} December 2020, 3:00 PM" for day in (18, 20, 26))
EMAILS = {1: "ada@x.org", 2: "rina@x.org", 3: "cy@x.org"}


def worksheet(times, emails=EMAILS):
    """With a due time before the submission's, and the grade's time after it."""
    rows = ["ID,Name,E-Mail,Status,Fällig,Bewertung,Bestwertung,Änderbar,Abgabe,Bewertet"]
    rows += [
        f'Teilnehmer/in{n},N,{email},Neu,"{DAY_8}",,"10,00",Ja,"{times.get(n, "-")}","{DAY_8}"'
        for n, email in emails.items()
    ]
    return saved("sheet.csv", "\n".join(rows).encode())


def test_a_name_with_the_same_letters_as_another_is_its_owner_s(room, blank_pages):
    paper = room.filled(ADA)
    room.rebuild(roster=ROSTER.replace("রিনা দাস", "Daa Bell"))
    assert lost(room.mark(saved("all.zip", {moodle("Ada Bell", 1): paper}))) == {ADA: 0}


def test_a_name_that_two_students_share_is_not_trusted(room, blank_pages):
    paper = room.filled(ADA)
    room.rebuild(roster=ROSTER.replace("রিনা দাস", "Ada Bell"))
    for name in ("Ada Bell", "Ada J Bell"):
        marks = room.mark(saved("all.zip", {moodle(name, 2): paper}))
        assert (lost(marks), marks.missing) == ({ADA: None, RINA: None}, [CY])
        assert "whom a name cannot tell apart" in room.reasons()
    room.mark(worksheet=worksheet({}))
    [row] = room.review()
    assert (row["id"], "earn no follow-through" in row["why"]) == (RINA, True)


def test_another_paper_s_answers_earn_no_follow_through(room):
    room.mark(saved("all.zip", {moodle("Ada Bell", 1): room.filled(CY)}))
    room.settle({"decision": "ok"})
    [ada] = [each for each in grade(room.folder, feedback=False).students if each.id == ADA]
    blanks = [blank for part in ada.parts for blank in part.blanks]
    assert ada.status == "marked"
    assert [each.credit for each in blanks] == [each.verdict == "right" for each in blanks]
    report = room.text("marks/report.pdf")
    assert "handed in answers to the paper of" in report
    assert "No other student" in report


def test_a_newer_download_loses_no_work(room):
    on_time = {
        "bellada_71_1_a.pdf": room.filled(ADA, {"2e": ""}),
        "damcy_73_2_a.pdf": room.filled(CY),
    }
    assert lost(room.mark(saved("s.zip", on_time), **POLICY)) == {ADA: 1, CY: 0}
    late = {"bellada_LATE_71_3_a.pdf": room.filled(ADA), "damcy_LATE_73_4_a.jpg": PHOTO}
    marks = room.mark(saved("s.zip", late))
    assert lost(marks) == {ADA: None, CY: 0}
    assert [(each.id, each.after, each.why) for each in marks.changes] == [
        (ADA, None, "it is in review")
    ]
    assert "as on time, with no penalty" in room.reasons()
    assert lost(room.settle({"decision": "ignore"})) == {ADA: 1, CY: 0}
    assert lost(room.mark(Path("s.zip"))) == {ADA: 1, CY: 0}


def test_the_newest_download_counts_and_mends_a_wrong_file(room):
    right, wrong = room.filled(ADA), room.filled(ADA, {"2b": "7"})
    found = [
        lost(room.mark(saved("all.zip", {moodle("Ada Bell", 1): each})))[ADA]
        for each in (room.filled(CY), right, wrong, right, right)
    ]
    assert [each and each > 0 for each in found] == [None, False, True, False, False]


def test_moodle_s_worksheet_gives_each_download_its_times(room):
    ada, cy = moodle("Ada Bell", 1), moodle("Cy Dam", 3)
    files = {ada: room.filled(ADA, {"2e": ""}), cy: room.filled(CY)}
    assert lost(room.mark(saved("all.zip", files), **POLICY)) == {ADA: None, CY: None}
    assert "--worksheet" in room.reasons()
    with pytest.raises(MlgenError, match="another assignment's worksheet"):
        room.mark(worksheet=worksheet({}, {8: "ada@x.org"}))
    marked = {ADA: 1, CY: pytest.approx(0.2 * room.papers[CY].points)}
    assert lost(room.mark(worksheet({1: ON_TIME, 3: DAY_2}))) == marked
    files |= {ada: room.filled(ADA), moodle("Cy Dam", 3, "working.jpg"): PHOTO}
    assert lost(room.mark(saved("all.zip", files), Path("sheet.csv"))) == marked | {ADA: None}
    marks = room.mark(worksheet=worksheet({1: DAY_8, 2: DAY_2, 3: DAY_8}))
    assert lost(marks) == lost(room.mark()) == marked
    assert "newer work than mlgen has read for rina@x.org." in " ".join(marks.notices)
    assert known_participants(room.folder, room.manifest) == {str(k): x for k, x in EMAILS.items()}


def test_on_time_covers_only_the_work_so_far(room):
    files = {moodle("Ada Bell", 1): room.filled(ADA), moodle("রিনা দাস", 2): PHOTO}
    room.mark(saved("all.zip", files), **POLICY)
    assert lost(room.grade([room.perfect(RINA)])) == {ADA: None, RINA: None}
    assert lost(room.mark(on_time=True)) == {ADA: 0, RINA: 0}
    files[moodle("Cy Dam", 3)] = room.filled(CY)
    assert lost(room.mark(saved("all.zip", files))) == {ADA: 0, RINA: 0, CY: None}
    assert lost(room.mark(due="2099-01-01")) == {ADA: 0, RINA: 0, CY: 0}


@pytest.mark.parametrize(
    "time",
    [
        "Friday, 18 December 2026, 3:00 PM",
        "Freitag, 18. Dezember 2026, 15:00",
        "vendredi 18 décembre 2026, 15:00",
        "viernes, 18 de diciembre de 2026, 15:00",
        "sexta-feira, 18 dez. 2026, 15:00",
        "пятница, 18 декабря 2026, 15:00",
        "2026年12月18日 星期五 15:00",
        "2026年 12月 18日(金曜日) 15:00",
        "শুক্রবার, 18 ডিসেম্বর 2026, 3:00 PM",
    ],
)
def test_moodle_s_times_are_read_in_its_languages(time):
    assert str(read_time(time, True).start) == "2026-12-18 15:00:00"
