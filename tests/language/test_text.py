from hypothesis import given
from hypothesis import strategies as st

from lyra.language.text.clean import clean, one_line
from lyra.language.text.slices import slices
from lyra.language.text.terms import terms
from lyra.language.text.tokens import count_tokens, shorten


@given(st.text(st.characters(categories=["Cs", "Cc", "L", "So"])))
def test_clean_text_can_be_stored(text):
    assert b"\0" not in clean(text).encode()
    assert clean(clean(text)) == clean(text)


def test_cleaning_joins_a_split_pair_and_marks_a_lone_half():
    assert clean("a\0b \ud83d\udc15 \ud83d") == "ab 🐕 \ufffd"


@given(st.text("ab .\n。", max_size=400), st.integers(5, 80))
def test_slices_are_bounded_and_lose_nothing(text, limit):
    pieces = slices(text, limit)
    assert all(0 < len(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


@given(st.text(max_size=600), st.integers(-5, 200))
def test_shortened_text_is_within_its_budget(text, budget):
    assert count_tokens(shorten(text, budget)) <= max(budget, 0)


def test_terms_ignore_case_accents_endings_and_little_words():
    assert terms("The CAFÉS of Zoë’s hiking") == terms("cafe zoe hike")


def test_a_title_is_cut_at_a_word():
    assert one_line("plan the\ngreenhouse for next spring", 24) == "plan the greenhouse…"
