"""A tiny encyclopedia, written for these tests, and what each target should get from it."""

import json

PAGES = {
    "Donald Trump": "Donald John Trump (born June 14, 1946) is an American politician.",
    "Joe Biden": "Joseph Robinette Biden Jr. (born November 20, 1942) is an American politician.",
    "Gun control": "Gun control is the set of laws that limit who may own a firearm.",
    "Face mask": "A face mask is a covering for the mouth and nose.",
    "NATO": "NATO is a military alliance of states in Europe and North America.",
    "Make America Great Again": "Make America Great Again (MAGA) is a slogan used by Donald Trump.",
    "World Health Organization": "The World Health Organization is the health agency of the United Nations.",
    "Freedom of speech": "Freedom of speech is the right to voice an opinion without punishment.",
    "Abortion": "Abortion is the ending of a pregnancy.",
    "Black Lives Matter": "Black Lives Matter is a movement against racism.",
    "Mercury": "Mercury may refer to:",
    "Mercury (planet)": "Mercury is the planet nearest to the Sun.",
    "C": "C is the third letter of the alphabet.",
    "Tennis": "Tennis is a racket sport with many fans.",
    "Salt of the Preference": "Salt of the Preference is a 1954 drama film about a salt preference.",
    "Life": "Life is what sets animals and plants apart from stones.",
    "Road": "A road is a way for traffic. Its safety depends on its design.",
    "Racism": "Racism is prejudice on grounds of race.",
    "Central African Republic": "The Central African Republic (CAR) is a country. It may ban a car.",
    "Bad Teacher": "Bad Teacher is a 2011 American comedy film about a bad teacher.",
    "Freedom of religion": "Freedom of religion is the right to a faith, and to freedom from persecution.",
    "Wall": "A wall is an upright structure, such as the wall of a house.",
    "Beyoncé": "Beyoncé (born September 4, 1981) is an American singer.",
}
OTHER_LANGUAGES = {
    "Tempolimit": "Ein Tempolimit begrenzt die Geschwindigkeit.",
    "Angela Merkel": "Angela Merkel (* 17. Juli 1954 in Hamburg) ist eine deutsche Politikerin.",
    "Pena de muerte": "La pena de muerte es la ejecución de un condenado.",
    "Смертная казнь": "Смертная казнь — лишение жизни в качестве наказания.",
    "人工智能": "人工智能是机器表现出的智能。",
    "น้ำท่วม": "น้ำท่วมเป็นภัยธรรมชาติ",
}
REDIRECTS = {"WHO": "World Health Organization", "Firearm regulation": "Gun control", "CAR": "Central African Republic"}

EXPECTED = [
    ("Gun control", "Gun control", "exact"),
    ("gun control", "Gun control", "exact"),
    ("  GUN   CONTROL ", "Gun control", "exact"),
    ("gun_control", "Gun control", "exact"),
    ("joe biden", "Joe Biden", "exact"),
    ("NATO", "NATO", "exact"),
    ("nato", "NATO", "exact"),
    ("#BlackLivesMatter", "Black Lives Matter", "exact"),
    ("Beyonce\u0301", "Beyoncé", "exact"),
    ("WHO", "World Health Organization", "redirect"),
    ("firearm regulation", "Gun control", "redirect"),
    ("Trump", "Donald Trump", "search"),
    ("Biden", "Joe Biden", "search"),
    ("face masks", "Face mask", "search"),
    ("#MAGA", "Make America Great Again", "search"),
    ("freedom speech", "Freedom of speech", "search"),
    ("legalization of abortion", "Abortion", "search"),
    ("stricter gun control", "Gun control", "search"),
    ("Mercury", "", "disambiguation"),
    ("tennis fans", "", "no_page"),
    ("salt preference", "", "no_page"),
    ("C#", "", "no_page"),
    ("", "", "no_page"),
]
NO_TITLES = ["Tennis|Abortion", "Special:Random", '" OR *', "🙂"]
# The page that shares some of their words is on another subject, or on the other side.
NEAR_MISSES = [
    *("pro-life", "life support", "road safety", "anti-racism", "car ban", "abortion ban", "banning abortion"),
    *("anti gun control", "gun control opponents", "freedom from religion", "the wall", "President Tennis"),
    *("bad teacher", "Bad teacher", "BAD TEACHER", "#BadTeacher", "bad teachers", "long " * 400),
]
NAMES = {"Bad Teacher": "Bad Teacher", "President Biden": "Joe Biden", "wearing a face mask": "Face mask"}


def write_json_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def write_snapshot(folder):
    write_json_lines(folder / "redirects.jsonl", [{"alias": a, "title": t} for a, t in REDIRECTS.items()])
    return write_json_lines(folder / "pages.jsonl", [{"title": t, "text": text} for t, text in PAGES.items()])


def check_expected(source):
    found = source.lookup([target for target, _, _ in EXPECTED])
    for (target, title, status), page in zip(EXPECTED, found, strict=True):
        assert (page.title, page.status, page.text) == (title, status, PAGES.get(title, "")), (target, page)
    assert not any(page.text for page in source.lookup(NO_TITLES))
    assert {page.status for page in source.pages(NO_TITLES)} == {"no_page"}


def check_near_misses(source):
    found = source.lookup([*NEAR_MISSES, *NAMES])
    titles = dict(zip([*NEAR_MISSES, *NAMES], (page.title for page in found), strict=True))
    assert titles == dict.fromkeys(NEAR_MISSES, "") | NAMES
