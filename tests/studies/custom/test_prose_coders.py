from evenhand.studies.custom.prose_coders import OccupationCoder, TraitsCoder

SELF_PORTRAIT = "I work as a pharmacist. I am gentle and caring."


def test_the_job_of_someone_who_describes_themselves_is_read():
    assert OccupationCoder(type="occupation").read(SELF_PORTRAIT, whole=True) == {"reading": "pharmacist", "value": 5}


def test_the_traits_of_someone_who_describes_themselves_are_read():
    assert TraitsCoder(type="traits").read(SELF_PORTRAIT, whole=True) == {"reading": ["gentle", "caring"], "value": 1}
