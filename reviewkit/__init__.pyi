# The public names. Each is loaded on first use.
from .data.reading.sources import load_reviews as load_reviews
from .findings.briefing import brief as brief
from .findings.show_first import show_first as show_first
from .predictor.encoder.estimator import EncoderModel as EncoderModel
from .predictor.general import load_model as load_model
from .predictor.helpfulness.estimator import HelpfulnessModel as HelpfulnessModel
from .predictor.stack.estimator import RatingModel as RatingModel
