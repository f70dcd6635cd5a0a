import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsbert.knowledge.wikipedia.matching import clean_target
from wsbert.knowledge.wikipedia.sentences import is_phrase

PHRASES = [
    *("tea", "WHO", "gun control", "GUN CONTROL", "#BlackLivesMatter", "#MeToo", "@JoeBiden"),
    *("Roe v. Wade", "U.S. foreign policy", "WHO funding", "World War I", "Martin Luther King Jr.", "Theresa May"),
    *("free will", "tax increase", "defund the police", "right to be forgotten", "genetically modified food"),
    *("civil rights movement", "women's rights", "raising the minimum wage", "COVID-19 vaccines", "Beyoncé"),
    "United Nations Framework Convention on Climate Change",
    *("Los Angeles Times", "James Earl Jones", "Tax Cuts and Jobs Act", "Centers for Disease Control and Prevention"),
    *("Xi Jinping", "Al Gore", "kamala harris", "Ursula von der Leyen", "General Motors", "Manchester United"),
    *("nancy pelosi", "stem cells", "carbon capture", "data centres", "EU sanctions", "Video Games", "taxing the rich"),
    *(
        "ban on genetically modified food",
        "John Adams (composer)",
        "Will Smith",
        "#MakeAmericaGreatAgain",
        "Recep Tayyip Erdoğan",
        "Владимир Путин",
    ),
]
SENTENCES = [
    *("My manager shouted at me on the ward last Tuesday", "I quit", "Tea is good", "Tea isn’t good", "Tea rocks!"),
    *("Vaccines cause autism", "Vaccines Cause Autism", "VACCINES CAUSE AUTISM", "Masks work", "Smoking kills"),
    *("Immigrants enrich society", "Fracking poisons water", "Smith lied", "Smith forged receipts"),
    *("Smith hid the money", "Should schools close", "Tea or coffee?", "#MyBossIsABully", "the_boss_is_a_bully"),
    *("Der Chef hat mich gestern auf der Station angeschrien", "我的经理上周二对我大喊大叫"),
    *("Manager Shouted At Nurse", "Jane Smith Bullies Staff", "Ward Sister Under Inquiry Over Night Shift Row"),
    *("Smith secretly recorded staff", "Staff feel unsafe", "Sam slept with Alex", "Smith still in charge"),
    *("Will robots replace nurses", "Rents damage art.", "Sack Jane Smith", "Мой начальник кричит"),
    *("Nurses skip breaks", "Acme Dumps Solvents", "acme underpays women", "Karen embezzles", "Mum favours Tom"),
    *("Doctors Overprescribe Opioids", "Husband drinks", "Manager unfit for duty", "CEO to step down", "Smith guilty"),
    *("Staff complain", "Penalise hate speech", "Impeach Judge Alvarez", "landlords-ignore-mould", "Why bother voting"),
    *("Der Chef lügt", "Müller stiehlt", "Las vacunas matan", "La viande pollue", "Начальник ворует", "Sếp ăn cắp"),
    *("他撒谎", "疫苗有害", "原発は必要", "사장이횡령했다", "เขาโกง", "គាត់កុហក", "المدير يسرق", "Ασφαλές;"),
    *("someone@example.org", "https://example.org/private", "patient 555 010 9999", "long " * 400),
]


@pytest.mark.parametrize("target", PHRASES)
def test_a_name_or_phrase_may_be_sent(target):
    assert is_phrase(clean_target(target))


@pytest.mark.parametrize("target", SENTENCES, ids=lambda target: target[:30])
def test_a_sentence_or_address_may_not(target):
    assert not is_phrase(clean_target(target))


@given(st.sampled_from(PHRASES), st.sampled_from(["is", "should beat", "won't help"]), st.sampled_from(PHRASES))
def test_no_clause_and_no_question_may_be_sent(subject, verb, rest):
    assert not is_phrase(clean_target(f"{subject} {verb} {rest}"))
    assert not is_phrase(clean_target(f"{subject}?"))


@given(st.text(max_size=30) | st.lists(st.sampled_from([*"-'.,(1 ", "'s", "de", "to", "The", "s", "Al"])).map(" ".join))
def test_any_target_is_judged_and_none_with_a_chinese_character_is_sent(target):
    assert isinstance(is_phrase(clean_target(target)), bool)
    assert not is_phrase(clean_target(f"{target}有"))
