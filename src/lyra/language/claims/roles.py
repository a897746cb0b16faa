"""The people and animals in a life, by the words that name them."""

# A line is a relation, then its other names. One has only one of those marked with "!".
_PEOPLE = """
mother! mum mom mam mama mummy mommy ma amma
father! dad daddy papa pa baba
wife! missus wifey
husband! hubby
partner! spouse other_half significant_other
girlfriend! gf
boyfriend! bf
fiance! fiancé fiancee fiancée
sister sis
brother bro
sibling twin
son boy
daughter girl
child kid children baby toddler eldest youngest oldest teenager little_one
parent folks
grandmother grandma granny gran nan nana nonna oma abuela
grandfather grandpa grandad granddad gramps opa abuelo
grandchild grandkid grandchildren
grandson
granddaughter
aunt auntie aunty
uncle
cousin
niece
nephew
mother_in_law! mil
father_in_law! fil
sister_in_law
brother_in_law
son_in_law
daughter_in_law
stepmother! stepmom stepmum
stepfather! stepdad
stepson
stepdaughter
godson
goddaughter
ex ex_wife ex_husband
best_friend! bestie bff best_mate
friend mate buddy pal
flatmate roommate housemate roomie lodger
neighbour neighbor
colleague coworker co_worker teammate
cofounder co_founder business_partner
manager! boss line_manager team_lead
supervisor! advisor adviser
mentor
client
assistant!
landlord! landlady
doctor! gp physician doc pcp
dentist!
therapist! counsellor counselor psychologist
psychiatrist!
cardiologist!
pediatrician! paediatrician
physio! physiotherapist
vet!
accountant!
lawyer! solicitor attorney
teacher tutor instructor
coach! trainer
hairdresser! barber stylist
mechanic!
nanny! babysitter childminder
carer! caregiver
"""
_ANIMALS = """
dog puppy pup doggo labrador lab_mix beagle collie terrier spaniel poodle greyhound retriever
dog dachshund corgi husky pug whippet bulldog
cat kitten kitty tabby
rabbit bunny
horse pony mare gelding
bird parrot budgie cockatiel canary
hamster
guinea_pig
tortoise turtle
fish goldfish
snake
lizard gecko
ferret
rat
pet
"""


def _table(lines: str) -> dict[str, str]:
    rows = [line.replace("!", "").split() for line in lines.strip().splitlines()]
    return {word.replace("_", " "): row[0] for row in rows for word in row}


_RELATIONS = _table(_PEOPLE + _ANIMALS.lstrip())
ANIMALS = frozenset(_table(_ANIMALS).values())
ONLY_ONE = frozenset(word[:-1] for word in _PEOPLE.split() if word.endswith("!"))
ROLE = "(?:{})".format(
    "|".join(word.replace(" ", "[ -]") for word in sorted(_RELATIONS, key=len, reverse=True))
)


def relation_named(word: str) -> str | None:
    """The relation that a role word names: "mum" and "mothers" give "mother"."""
    word = word.strip().lower().replace("’", "'").replace("-", " ").replace("_", " ")
    return _RELATIONS.get(word) or _RELATIONS.get(word.removesuffix("s").removesuffix("'"))
