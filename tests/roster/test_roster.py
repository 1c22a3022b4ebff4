import csv
import json
from pathlib import Path

import openpyxl
import pytest
from click.testing import CliRunner

from mlgen.cli.roster import roster
from mlgen.roster import MAX_STUDENTS, read_roster, trial_class
from mlgen.roster.headings import Meaning, meaning_of, phrases
from mlgen.spreadsheets import read_rows
from mlgen.support.errors import MlgenError

SAMPLES = Path(__file__).parents[1] / "samples/rosters"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))
TABLES = [name for name in EXPECTED if name != "names_only.txt"]


@pytest.fixture
def read(tmp_path):
    def from_text(text, file="class.csv", **columns):
        (tmp_path / file).write_text(text, "utf-8")
        return read_roster(tmp_path / file, **columns)

    return from_text


def pairs(found):
    return [(student.id, student.name) for student in found.students]


@pytest.mark.parametrize("name", TABLES)
def test_samples(name):
    result = CliRunner().invoke(roster, [str(SAMPLES / name), "--json"])
    assert json.loads(result.stdout) == EXPECTED[name]


@pytest.mark.parametrize("name", TABLES)
def test_samples_with_other_columns_case_separator_and_encoding(name, tmp_path):
    rows = [row.cells for row in read_rows(SAMPLES / name)]
    width = max(map(len, rows))
    header = 1 if name.endswith("xlsx") else 0
    rows[header] = [cell.upper() for cell in rows[header]]
    with (tmp_path / "class.csv").open("w", encoding="utf-16", newline="") as file:
        turned = [(row + [""] * width)[:width][::-1] for row in rows]
        csv.writer(file, delimiter=";").writerows([["ML 101, autumn"], [], *turned])
    found = read_roster(tmp_path / "class.csv")
    assert pairs(found) == [(each["id"], each["name"]) for each in EXPECTED[name]]


def test_canvas_accounts_and_skipped_rows():
    found = read_roster(SAMPLES / "canvas_gradebook.csv")
    accounts = {"canvas_id": "7001", "login": "achow17", "section": "ML 101 A"}
    assert found.students[0].accounts == accounts
    assert [each.row for each in found.skipped] == [2, 3, 10]


def test_the_command_shows_who_was_read_and_what_was_skipped():
    output = CliRunner().invoke(roster, [str(SAMPLES / "google_forms_responses.csv")]).stdout
    assert "00982  林晓雯\n" in output
    assert output.endswith("6 students\nSkipped row 8: 20315 is also in row 4\n")


def test_ids_made_from_names_survive_reordering_and_additions(read):
    before = pairs(read_roster(SAMPLES / "names_only.txt"))
    names = [each["name"] for each in EXPECTED["names_only.txt"]]
    assert [name for _, name in before] == names
    assert len(dict(before)) == 6
    after = pairs(read("\n".join(["Ada Byron", "Sam Okafor", *names[::-1]]), "names.txt"))
    assert set(before) < set(after)


@pytest.mark.parametrize(
    "text",
    [
        "007,Sam Okafor\n008,Ada Byron",
        "Sam Okafor,007,Student\nAda Byron,008,Student",
        "007 Sam Okafor\n008 Ada Byron",
        "1,007,Sam,Okafor\n2,008,Ada,Byron",
        "Indeks;Osoba\n007;Sam Okafor\n008;Ada Byron",
        "Matrikelnummer;Name;Vorname\n007;Okafor;Sam\n008;Byron;Ada",
        "Name,Surname,Roll No.\nSam,Okafor,007\nAda,Byron,008\nTotal: 2 students",
        "রোল,নাম\n007,Sam Okafor\n008,Ada Byron",
        "Student #,Name\n'007,Sam\u00a0 Okafor\nStudent #,Name\n008,\u200bAda Byron",
        "ID,Name,Role\n001,Tom Bell,Teacher\n007,Sam Okafor,Student\n008,Ada Byron,Student",
        "ID,Completion time,Email,Name,Your name,Roll\n1,,anonymous,,Sam Okafor,007\n"
        "2,,anonymous,,Ada Byron,008",
        "id,name\n007,\n008,Ada Byron\n007,Sam Okafor\nPrinted on 4 May",
    ],
)
def test_other_shapes(read, text):
    assert pairs(read(text)) == [("007", "Sam Okafor"), ("008", "Ada Byron")]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Okafor, Sam\nByron, Ada", ["Okafor, Sam", "Byron, Ada"]),
        ("Sam Okafor, Jr.\nAda Byron\nTom Bell", ["Sam Okafor, Jr.", "Ada Byron", "Tom Bell"]),
        ("Names:\n1. Sam Okafor\n2. Ada Byron", ["Sam Okafor", "Ada Byron"]),
        ("Sam Okafor <s@example.edu>\nAda <a@example.edu>", ["Sam Okafor", "Ada"]),
        ("Student 1\nStudent 2", ["Student 1", "Student 2"]),
        ("-----\nSam\n```", ["Sam"]),
    ],
)
def test_plain_lists(read, text, names):
    assert [student.name for student in read(text, "names.txt").students] == names


def test_a_student_without_a_number_is_kept(read):
    found = read("ID number,Name,Email\n007,Sam,s@example.edu\n,Ada,a@example.edu\n,Tom,")
    assert pairs(found)[:2] == [("007", "Sam"), ("a@example.edu", "Ada")]
    assert found.notes == [f"Row 4: Tom has no id, and was given {found.students[2].id}."]


def test_options_settle_doubt(read):
    text = "Student ID,Student No,Kin,Called\n1,007,Okafor,Sam\n2,008,Byron,Ada"
    with pytest.raises(MlgenError, match=r"'Student ID' or 'Student No'.*--id-column"):
        read(text)
    with pytest.raises(MlgenError, match=r"'Kin' or 'Called'.*--name-column"):
        read(text, id_column="student no")
    with pytest.raises(MlgenError, match="Did you mean 'Called'"):
        read(text, id_column="2", name_column="Caled")
    found = read(text, id_column="2", name_column="Called,Kin")
    assert pairs(found) == [("007", "Sam Okafor"), ("008", "Ada Byron")]


def test_the_sheet_with_headings_is_read(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Exported by the registry"])
    sheet = workbook.create_sheet()
    sheet.append(["ID", "Name"])
    sheet.append([7, "Sam"])
    workbook.save(tmp_path / "class.xlsx")
    assert pairs(read_roster(tmp_path / "class.xlsx")) == [("7", "Sam")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n7,Sam\n\n7,Ada", "'Sam' in row 2 and to 'Ada' in row 4"),
        ("", "is empty"),
        ("id,name\n", "no students"),
        ("1.5,2.5\n3.5,4.5", "no column holds ids or names"),
        ("id,name\n2.02612E+11,Sam", "row 2 to 2.02612E"),
        ("id,name\n7," + "x" * 201, "over 200 letters"),
        ("id\n" + "\n".join(map(str, range(MAX_STUDENTS + 1))), "over 5,000 students"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(read, text, message):
    with pytest.raises(MlgenError, match=message):
        read(text)


def test_a_trial_class_grows_without_changing():
    small, large = trial_class(5, "a"), trial_class(40, "a")
    assert large[:5] == small != trial_class(5, "b")
    assert len({student.id for student in large}) == 40
    with pytest.raises(MlgenError, match="1 to 5,000"):
        trial_class(MAX_STUDENTS + 1, "a")


BOTH = [("007", "Sam Okafor"), ("008", "Ada Byron")]
CANVAS = "Student,ID,SIS User ID,SIS Login ID,Section\n"


def names(found):
    return [student.name for student in found.students]


@pytest.mark.parametrize(
    "headings",
    [
        "Nachname,Vorname,ID-Nummer,E-Mail-Adresse",
        "Nom de famille,Prénom,Numéro d’identification,Adresse de courriel",
        "Nom,Prénom,N° étudiant,Courriel",
        "Apellido(s),Nombre,Número de ID,Dirección de correo",
        "Sobrenome,Nome,Número de identificação,Endereço de email",
        "Cognome,Nome,Matricola,Indirizzo email",
        "Achternaam,Voornaam,Studentnummer,E-mailadres",
        "Nazwisko,Imię,Numer albumu,E-mail",
        "Příjmení,Křestní jméno,UČO,E-mailová adresa",
        "Efternamn,Förnamn,ID-nummer,E-postadress",
        "Sukunimi,Etunimi,Opiskelijanumero,Sähköpostiosoite",
        "Soyadı,Adı,Öğrenci No,E-posta adresi",
        "Фамилия,Имя,Индивидуальный номер,Адрес электронной почты",
        "Прізвище,Імʼя,Ідентифікаційний номер,Електронна пошта",
        "Επώνυμο,Όνομα,Αριθμός μητρώου,Διεύθυνση email",
        "اسم العائلة,الاسم الأول,الرقم الجامعي,البريد الإلكتروني",
        "שם משפחה,שם פרטי,מספר זיהוי,דואר אלקטרוני",
        "نام خانوادگي,نام,شماره دانشجویی,ایمیل",
        "उपनाम,नाम,रोल नंबर,ईमेल पता",
        "পদবি,নাম,রোল নম্বর,ইমেইল",
        "姓,名,学号,电子邮件",
        "姓,名,学籍番号,メールアドレス",
        "성,이름,학번,이메일 주소",
        "Họ,Tên,Mã số sinh viên,Thư điện tử",
        "Nama belakang,Nama depan,NIM,Alamat surel",
    ],
)
@pytest.mark.parametrize("case", [str, str.upper])
def test_headings_in_other_languages(read, headings, case):
    found = read(f"{case(headings)}\nOkafor,Sam,007,s@example.edu\nByron,Ada,008,a@example.edu")
    assert (pairs(found), found.notes) == (BOTH, [])
    assert found.students[0].accounts == {"email": "s@example.edu"}


def test_no_heading_has_two_meanings():
    for meaning in Meaning:
        for phrase in phrases(meaning.name.lower()).values():
            assert meaning_of(phrase) is meaning, phrase


@pytest.mark.parametrize(
    "text",
    [
        "Namba,Jina,HW1\n007,Sam Okafor,5\n008,Ada Byron,6",
        "Orodha\nNamba,Jina,\n007,Sam Okafor,5\n008,Ada Byron,6\n,,11",
        "Students\nNamba,Jina\n007,Sam Okafor\n008,Ada Byron",
        "ML 2026\n007,Sam Okafor\n008,Ada Byron",
        "Namba,Jina,Kuzaliwa\n007,Sam Okafor,2005-01-02\n008,Ada Byron,2004-11-30",
        "Matrikelnummer;Name\n007;Sam Okafor\n008;Ada Byron\nMittelwert;\n;Gesamt",
        "id,Full name,Surname\n007,Sam Okafor,Okafor\n008,Ada Byron,Byron",
        "id,name\n007.0,Sam Okafor\n008.0,Ada Byron",
        "id,name\n7,Sam Okafor\n008,Ada Byron\n007,SAM OKAFOR",
        "id,name,Status\n007,Sam Okafor,Enrolled\n008,Ada Byron,\n009,Tom Bell,Withdrawn",
        "id,name,Registration\n007,Sam Okafor,2026-09-01\n008,Ada Byron,2026-09-02",
        "registration;name;id\n007;Sam Okafor;sam_o\n008;Ada Byron;ada_b",
        "ID,Hora de inicio,Hora de finalización,Correo electrónico,Nombre,ID2\n"
        "1,9/1/26 10:00:00,9/1/26 10:01:00,anonymous,Sam Okafor,007\n"
        "2,9/1/26 10:02:00,9/1/26 10:03:00,anonymous,Ada Byron,008",
        "ID,Mwanzo,Mwisho,Jina,Namba\n1,1.9.2026 10:00,1.9.2026 10:01,Sam Okafor,007\n"
        "2,1.9.2026 10:02,1.9.2026 10:03,Ada Byron,008",
        # Test users
        "Last Name,First Name,Username,Student ID\nOkafor,Sam,sam,007\nByron,Ada,ada,008\n"
        "Prof_PreviewUser,Pat,pat_previewuser,",
        "OrgDefinedId,Last Name,First Name\n#007,Okafor,Sam\n#008,Byron,Ada\n"
        "#demo.6606,ZZStudent,ZZDemo\n#d6607,Student,Demo",
        f'{CANVAS}\n,,,,\nAlama zote,,,,\n"Okafor, Sam",1,007,sam,A\n"Byron, Ada",2,008,ada,A\n'
        f"Mwanafunzi,3,,{'0f' * 20},A",
        'Mwanafunzi,ID,Namba SIS,Kuingia SIS,Abschnitt\n    Mögliche Punkte,,,,\n"Okafor, Sam",1,'
        '007,sam,A\n"Byron, Ada",2,008,ada,A\n"prueba, Estudiante de",3,,,A',
        # WeBWorK
        "# Field order: student_id,last_name,first_name,status,comment,section\n"
        "007 ,Okafor ,Sam ,C , ,1 , ,s@example.edu ,sam,x,0\n008,Byron,Ada,audit,,,,,ada\n"
        "009,Bell,Tom,D,,1,,t@example.edu,tom,x,0\n010,Prof,Pat,C,,,,,pat,x,10",
    ],
)
def test_nobody_is_lost_or_invented(read, text):
    assert pairs(read(text)) == BOTH


def test_unknown_headings_above_short_missing_or_bare_ids(read):
    assert names(read("Namba,Jina\n1,Sam\n2,Ada")) == ["Sam", "Ada"]
    assert pairs(read("Namba\n007\n008")) == [("007", None), ("008", None)]
    assert names(read("Namba,Jina\n,Tom\n007,Sam\n008,Ada")) == ["Tom", "Sam", "Ada"]


@pytest.mark.parametrize("word", ["Test", "Mean", "Null", "Nan", "Sum", "Date", "Sid", "Ho", "Na"])
def test_students_with_names_that_mean_something_else(read, word):
    assert names(read(f"Ada\n{word}\nSam", "names.txt")) == ["Ada", word, "Sam"]
    assert names(read(f"id,name\n1,Ada\n2,{word}\n,{word}")) == ["Ada", word, word]
    assert names(read(f"007,Ada,Byron\n008,{word},Li")) == ["Ada Byron", f"{word} Li"]
    for case in (str, str.upper, str.lower):
        found = read(f"Login,First name,Last name\n{word.lower()},{case(f'Ana,{word}')}")
        assert pairs(found) == [(word.lower(), case(f"Ana {word}"))]


def test_a_mean_of_marks_is_no_student_but_a_numbered_test_student_is(read):
    assert names(read("Name,Mark\nSam,4\nAda,6\nMean,5")) == ["Sam", "Ada"]
    assert names(read(f'{CANVAS}"Student, Test",1,007,tstud,A')) == ["Test Student"]


@pytest.mark.parametrize(
    "typed", ["King, Jr., Martin", "King, Martin, Jr.", "King Jr., Martin", "King, Martin Jr."]
)
def test_a_suffix_comes_last(read, typed):
    assert names(read(f'{CANVAS}"{typed}",1,007,mk,A')) == ["Martin King Jr."]
    for text, file in ((f"{typed}\nAda Byron", "a.txt"), (f"Name\n{typed}\nAda Byron", "a.csv")):
        assert names(read(text, file)) == [typed, "Ada Byron"]


@pytest.mark.parametrize("nothing", ["_", ".", "-", "LNU", "N/A", "NULL", "nan", "(none)"])
def test_a_placeholder_is_no_surname(read, nothing):
    assert names(read(f"id,First name,Last name\n1,Sukarno,{nothing}")) == ["Sukarno"]
    assert names(read(f'{CANVAS}"{nothing}, Sukarno",1,007,s,A')) == ["Sukarno"]


def test_unlinked_github_accounts(read):
    head = "identifier,github_username,github_id,name\n"
    assert names(read(head + "Ana Bell,abell,111,ab\nCem Demir,,,")) == ["Ana Bell", "Cem Demir"]
    assert pairs(read(head + "007,abell,111,\n008,,,")) == [("007", None), ("008", None)]


def test_true_ids_that_look_damaged(read):
    long = ["1234567890123450", "1234567890123451"]
    assert [each.id for each in read("id\n" + "\n".join(long)).students] == long
    assert pairs(read(f"id,name\n'{long[0]},Sam")) == [(long[0], "Sam")]
    assert pairs(read("id,name\n123,Sam\n00123,Ada")) == [("123", "Sam"), ("00123", "Ada")]
    assert pairs(read('id,name\n"1,234,567",Sam')) == [("1234567", "Sam")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n2E+11,Sam", "row 2 to 2E"),
        ("2.02401E11,Sam Okafor\n2.02402E11,Ada Byron", "row 1 to 2.02401E11"),
        ("id,name\n7,Ada\n#####,Sam", "row 3 to #####"),
        ("id,name\n123456789012345000,Sam\n123456789012346000,Ada", "keeps 15 digits"),
        ("id\n123\n00123", "may be one student or two"),
        ("id,email\n7,s@example.edu\n7,a@example.edu", "'s@example.edu' in row 2 and to"),
        ("id,name\n7,王伟\n7,王薇", "in row 2 and to"),
        ("id,name\n7,King, Jr., Martin\n8,Ada Byron", "row 2 has more cells"),
        ("007,King, Jr., Martin\n008,Ada Byron", "row 1 has more cells"),
        ("Jina\nSam Okafor\nAda Byron", "'Jina'.* a student or a heading"),
        ("Jina,Ukoo\nSam,Okafor\nAda,Byron", "'Jina, Ukoo'.* a student or a heading"),
    ],
    ids=lambda text: text[:20],
)
def test_doubt_about_who_is_in_the_class_is_refused(read, text, message):
    with pytest.raises(MlgenError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("second", "is_refused"),
    [
        ([["ID", "Name"], ["008", "Ada Byron"]], True),
        ([["008", "Ada Byron"]], True),
        ([["Name"], ["Ada Byron"]], True),
        ([["ID", "Mark"], [7, 5]], False),
        ([["Name", "Group"], ["Sam Okafor", 2]], False),
        ([["ID", "Name"]], False),
        ([["Exported by the registry"]], False),
    ],
)
def test_students_on_another_sheet_are_not_lost(tmp_path, second, is_refused):
    workbook = openpyxl.Workbook()
    first = [["ID", "Name"], ["007", "Sam Okafor"]]
    for sheet, rows in ((workbook.active, first), (workbook.create_sheet(), second)):
        for row in rows:
            sheet.append(row)
    workbook.save(tmp_path / "class.xlsx")
    if is_refused:
        with pytest.raises(MlgenError, match="sheet 2 has other students, such as Ada Byron"):
            read_roster(tmp_path / "class.xlsx")
    else:
        assert pairs(read_roster(tmp_path / "class.xlsx")) == BOTH[:1]
