"""How often a roster in a legacy encoding is read, refused or misread.

python benchmarks/decoding.py [--seed 1] [--repeats 20]
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from faker import Faker

from mlgen.spreadsheets.decoding import decoded
from mlgen.support.errors import MlgenError

# A plus mixes names from several countries.
LOCALES = {
    "cp1250": "cs_CZ pl_PL hu_HU hr_HR sl_SI sk_SK ro_RO cs_CZ+pl_PL+hu_HU+de_DE",
    "cp1251": "ru_RU uk_UA",
    "cp1252": "fr_FR de_DE es_ES pt_BR it_IT sv_SE da_DK is_IS nl_NL fr_FR+de_DE+es_ES+pt_BR",
    "cp1253": "el_GR",
    "cp1254": "tr_TR",
    "cp1255": "he_IL",
    "cp1256": "ar_AA",
    "cp1257": "lt_LT lv_LV",
    "cp874": "th_TH",
    "gbk": "zh_CN",
    "big5": "zh_TW",
    "cp932": "ja_JP",
    "cp949": "ko_KR",
    "mac-roman": "fr_FR de_DE es_ES",
    "mac-cyrillic": "ru_RU",
    "cp850": "de_DE",
    "iso8859-2": "pl_PL",
}
# Names in the language, and English names beside them.
SIZES = [(1, 0), (3, 0), (8, 0), (30, 0), (100, 0), (4, 30)]


def names(locales, count):
    fakers = [Faker(each) for each in locales.split("+")]
    return [f"{each.first_name()} {each.last_name()}" for each in fakers for _ in range(count)]


def trials(seed, repeats, pool=500):
    """The encoding, the size and the outcome for each roster that is not plain ASCII."""
    Faker.seed(seed)
    chance = random.Random(seed)
    english = names("en_US", pool)
    for encoding, listed in LOCALES.items():
        for locales in listed.split():
            known = [n for n in names(locales, pool) if b"?" not in n.encode(encoding, "replace")]
            for size in SIZES * repeats:
                people = chance.choices(known, k=size[0]) + chance.choices(english, k=size[1])
                separator = chance.choice(",;\t")
                rows = [("id", "name", "1a"), *((str(n), p, "0.5") for n, p in enumerate(people))]
                text = "".join(separator.join(row) + "\r\n" for row in rows)
                if not text.isascii():
                    yield encoding, size, outcome(text, encoding)


def outcome(text, encoding):
    try:
        return "read" if decoded(text.encode(encoding), Path("class.csv")) == text else "misread"
    except MlgenError:
        return "refused"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=20)
    counts = Counter(trials(**vars(parser.parse_args())))
    print(f"{'read, of':13}", *(f"{own:4}+{other:<2}" for own, other in SIZES), "misread")
    for encoding in LOCALES:
        read = [counts[encoding, size, "read"] for size in SIZES]
        refused = [counts[encoding, size, "refused"] for size in SIZES]
        shares = (f"{a / max(a + b, 1):7.0%}" for a, b in zip(read, refused, strict=True))
        print(f"{encoding:13}", *shares, sum(counts[encoding, size, "misread"] for size in SIZES))
    print(counts.total(), "rosters")
