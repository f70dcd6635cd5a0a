import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsbert.stance.sentences import sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Mr. Lee isn't sure 😀. |“We love tea. |We always will.” |(It rained. |Nobody came.)",
        "Support fell ( in spring ). |Nobody knows why.",
        "¿Te gusta? |¡Sí! |Vale.",
        "Er sagt: „Ich mag Tee. |Sehr sogar.“ |Gut.",
        "Я люблю чай. |«Он нет! |А ты?»",
        "我喜欢茶。|他不喜欢！|真的吗？|好的。",
        "他说：“我喜欢茶。|我爱它。”|然后走了。|“好。”|（真的。|对。）",
        "「私は好きです。|彼は違う。」|価格は３．５円です。|『次です。』",
        "나는 좋아요. |그는 싫어요.",
        "هل تحب الشاي؟ |أنا أحبه. |نعم!",
        "یہ اچھا ہے۔ |وہ برا ہے۔",
        "मुझे चाय पसंद है। |वह नहीं आया॥ |ठीक है",
        "Τι θέλεις; |Δεν ξέρω.",
        "ฉันชอบชา |เขาไม่ชอบ",
    ],
)
def test_sentences_end_as_their_language_has_it_and_inside_quotations_too(marked):
    assert sentences(marked.replace("|", "")) == marked.split("|")


@given(st.text(min_size=1) | st.text(alphabet="Ab .!?\"'()\n\r。「」“ά;ช😀é", min_size=1))
def test_sentences_lose_nothing(text):
    assert "".join(sentences(text)).strip() == text.strip()
