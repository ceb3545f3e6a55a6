"""The lecture's results on stochastic gradients. Each may use those before it."""

from verify.symbolic import Lemma

from . import average, azuma, expectations, gaussian_max, lemma7_2, lemma7_3, noise

STOCHASTIC: tuple[Lemma, ...] = (
    expectations.markov,
    expectations.chernoff,
    expectations.tail_bound,
    expectations.likelier,
    expectations.jensen_mean,
    expectations.jensen_exp,
    expectations.below_log,
    expectations.jensen_log,
    expectations.renamed,
    lemma7_2.lemma7_2,
    average.jensen_sum,
    average.some_term,
    average.average,
    gaussian_max.of_two,
    gaussian_max.of_many,
    gaussian_max.gaussian_max,
    azuma.one_step,
    azuma.moment,
    azuma.azuma,
    noise.noise,
    lemma7_3.equal_squares,
    lemma7_3.root_product,
    lemma7_3.adding_up,
    lemma7_3.lemma7_3,
    azuma.erratum20,
    lemma7_3.erratum22,
)
