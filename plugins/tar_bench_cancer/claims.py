"""What the papers concluded, as comparisons of leaderboard rows."""

from tar_bench import Claim

OTHER_DATA = (
    "The paper classifies whole articles from the Kaggle competition, which is restricted. "
    "These are CIViC's short statements, with other classes."
)

CIVIC = (
    Claim(
        "Bošnjak et al.",
        "the BRC network beats the retrieval baseline",
        "bosnjak-brc",
        "better than",
        "bosnjak-retrieval",
        differences=f"{OTHER_DATA} The network describes a sentence by the text around it, of "
        "which they have little or none, so the verdict says little about articles.",
        stand_in=True,
    ),
    Claim(
        "Floreani and Haničar",
        "the Grantham distance doubles F1",
        "floreani-forest",
        "better than",
        "floreani-forest grantham=false",
        metric="macro_f1",
        differences=f"{OTHER_DATA} The test asks for some gain, which is less than the claim.",
        stand_in=True,
    ),
    Claim(
        "Kukovačec et al.",
        "counts beat TF-IDF",
        "kukovacec-svm",
        "better than",
        "kukovacec-svm features=tfidf",
        differences=OTHER_DATA,
        stand_in=True,
    ),
)
