"""Words that a code must not spell, because children read codes out and a TV shows them."""

import re

# Only what the alphabet of codes can spell or suggest. A stem stands for all that contain it.
_WORDS = {
    "en": """cawk cnut crap cum cunt damn dick duche dvda dyke enema eunuch fag fanny fanyy fap fart
        fck fcuk feck fuc fux gay hump jap jerk jew kike kkk kraut muff mutha muther naked nig nude
        paki panty pawn pecker pee perv phuc prick pthc puke punany queef queer rape rectum
        tard teat tit tranny turd twat twunt vag wang wank whre wtf xrated xxx""",
    "es": """caca cacca caga chinga chupa cuca hdp maric mamada mear meada merd mierd pajer pene
        perra pich pinga pipi puta ramera teta verga""",
    "fr": """chatte chie cretin encu fdp garce meuf negre nique ntm pede peter pute tanche tapet
        tepu teuch trique""",
    "de": "affe depp fick fett hure jude kack kanak nackt neger nutte penner tette wix",
}
# What is read as each letter, or sounds like it.
_STAND_INS = {"a": "a4", "c": "ck", "e": "e3", "g": "9", "i": "y", "q": "k", "t": "t7", "u": "uv"}

_RUDE = re.compile(
    "|".join(
        "".join(f"[{_STAND_INS.get(letter, letter)}]" for letter in word)
        for words in _WORDS.values()
        for word in words.split()
    ),
    re.IGNORECASE,
)


def is_rude(code: str) -> bool:
    return _RUDE.search(code) is not None
