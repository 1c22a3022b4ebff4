"""What the built-in conclusions have, beyond what `mlgen check` asks of any."""

import re

from mlgen.families.bank import open_bank
from mlgen.questions.conclusion.declared import conclusion_of
from mlgen.questions.registry import CONCLUSION_FILE

FAMILIES = [x for x in open_bank() if not x.is_question_file and not x.metadata.has_data]


def test_every_family_has_a_conclusion():
    assert [each.id for each in FAMILIES if not each.kind_file(CONCLUSION_FILE)] == []


def test_each_sentence_has_its_own_condition_and_the_second_is_explained():
    for listing in FAMILIES:
        reading, sequel = conclusion_of(listing).sentences
        assert reading.when != sequel.when
        assert sequel.why, listing.id


def test_each_threshold_is_stated_before_the_options():
    for listing in FAMILIES:
        for sentence in conclusion_of(listing).sentences:
            if sentence.limits:
                assert all(re.search(r"\{\{ limit", x) for x in sentence.aim.values()), listing.id
