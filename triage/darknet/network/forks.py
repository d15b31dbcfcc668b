"""Which layers, activations and options each fork has, as its parser stands today."""

import difflib
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_COMMON_LAYERS = _words("""
    net network convolutional conv connected conn maxpool max avgpool avg softmax soft shortcut
    route upsample dropout cost region yolo crnn rnn lstm
""")
_DROPPED_LAYERS = _words("crop detection local activation gru reorg lrn normalization batchnorm")
_LATER_LAYERS = _words("""
    scale_channels sam Gaussian_yolo local_avgpool local_avg reorg3d contrastive
""")
LAYERS = {
    "pjreddie": _COMMON_LAYERS | _DROPPED_LAYERS
    | _words("iseg deconv deconvolutional logistic l2norm"),
    "alexeyab": _COMMON_LAYERS | _DROPPED_LAYERS | _LATER_LAYERS
    | _words("conv_lstm history empty silence implicit"),
    "hank": _COMMON_LAYERS | _LATER_LAYERS,
}  # fmt: skip

_COMMON_ACTIVATIONS = _words("""
    logistic loggy relu elu selu relie plse hardtan lhtan linear ramp leaky tanh stair
""")
_LATER_ACTIVATIONS = _words("""
    swish mish hard_mish relu6 gelu revleaky normalize_channels normalize_channels_softmax
    normalize_channels_softmax_maxval
""")
ACTIVATIONS = {
    "pjreddie": _COMMON_ACTIVATIONS,
    "alexeyab": _COMMON_ACTIVATIONS | _LATER_ACTIVATIONS,
    "hank": _COMMON_ACTIVATIONS | _LATER_ACTIVATIONS,
}

# Options that change what the network computes, and that a fork skips or refuses.
LACKING_OPTIONS = {
    "pjreddie": _words("""
        group_id scale_x_y new_coords dilation antialiasing stride_x stride_y share_index
        weights_type maxpool_depth
    """),
    "alexeyab": _words("flatten extra output_filters hidden_filters"),
    "hank": _words("""
        flatten extra output_filters hidden_filters dropblock dropblock_size_abs
        dropblock_size_rel show_details
    """),
}

# Without one of these, darknet quietly uses a default that nobody means.
_VITAL_KEYS = _words("""
    batch subdivisions width height channels max_batches learning_rate filters stride layers
    activation batch_normalize classes anchors
""")
_USUAL_KEYS = _VITAL_KEYS | _words("""
    momentum decay angle saturation exposure hue burn_in policy steps scales mosaic flip blur size
    pad mask num jitter ignore_thresh truth_thresh random resize scale_x_y letter_box groups
    group_id
""")
_KEYS_THAT_LOOK_ALIKE = _words("learning_rate_min out_channels lstm_activation")

# No version that anyone still runs lacks these.
OLDEST_WORDS = _words("convolutional maxpool route leaky linear logistic")
ANY_LAYER = frozenset().union(*LAYERS.values())
ANY_ACTIVATION = frozenset().union(*ACTIVATIONS.values())


def fork_with(name: str, table: dict[str, frozenset[str]]) -> str | None:
    """The repository to turn to for this layer or activation."""
    repositories = {"alexeyab": "AlexeyAB/darknet", "pjreddie": "pjreddie/darknet"}
    return next((repo for fork, repo in repositories.items() if name in table[fork]), None)


@lru_cache(maxsize=1024)
def meant_by(name: str, known: frozenset[str]) -> str | None:
    """The known word that `name` is a slip for; None if it is itself known, or like none."""
    if name in known:
        return None
    by_lower = {word.lower(): word for word in sorted(known)}
    bare = name.partition("#")[0].strip("[] ").lower()[:40]
    near = difflib.get_close_matches(bare, by_lower, n=1, cutoff=0.82)
    # A known word with a suffix, such as implicit_add, is another fork's and no slip.
    return by_lower[near[0]] if near and not bare.startswith(f"{near[0]}_") else None


def key_meant_by(key: str) -> str | None:
    return None if key in _KEYS_THAT_LOOK_ALIKE else meant_by(key, _VITAL_KEYS)


def key_near(key: str) -> str | None:
    """For a key that darknet itself has refused, so that it need not be a vital one."""
    return meant_by(key, _USUAL_KEYS)
