"""Any scikit-learn estimator as a model, and the classical classifiers as presets of it."""

from typing import Any

from simulator import Preset

from .wrapper import Sklearn

__all__ = ["PRESETS", "Sklearn"]
_OURS = "simulator_plugins.learners.bayes"


def _preset(about: str, estimator: str, params: dict[str, Any], **options: Any) -> Preset:
    module = "" if estimator.startswith(_OURS) else "sklearn."
    return Preset(Sklearn, about, estimator=module + estimator, params=params, **options)


PRESETS = {
    "nearest-mean": _preset("Euclidean distance to each result's mean.", f"{_OURS}.NearestMean", {}),
    "parzen": _preset("Bayes' rule on kernel density estimates.", f"{_OURS}.Parzen", {"bandwidth": 0.8}),
    "mahalanobis": _preset(
        "Linear Bayes: Mahalanobis distance to each result's mean.",
        "discriminant_analysis.LinearDiscriminantAnalysis",
        {"solver": "lsqr", "shrinkage": 0.05},
    ),
    "quadratic-bayes": _preset(
        "Bayes' rule with a Gaussian for each result.",
        "discriminant_analysis.QuadraticDiscriminantAnalysis",
        {"reg_param": 0.3},
    ),
    "knn": _preset("The results of the most similar matches.", "neighbors.KNeighborsClassifier", {"n_neighbors": 150}),
    "perceptron": _preset(
        "An averaged perceptron for each result.",
        "linear_model.SGDClassifier",
        {
            "loss": "perceptron",
            "penalty": None,
            "learning_rate": "constant",
            "eta0": 1,
            "average": True,
            "max_iter": 20,
            "tol": None,
        },
    ),
    "least-squares": _preset(
        "Least squares on each result's indicator.", "linear_model.RidgeClassifier", {"alpha": 30}
    ),
    "logistic": _preset(
        "Multinomial logistic regression.", "linear_model.LogisticRegression", {"C": 0.03, "solver": "newton-cholesky"}
    ),
    "generalized-linear": _preset(
        "A polynomial or RBF expansion, then a linear classifier.",
        "linear_model.RidgeClassifier",
        {"alpha": 300},
        expand="polynomial",
    ),
    "svc": _preset(
        "A support vector classifier.",
        "svm.SVC",
        {"C": 1, "gamma": 0.005, "class_weight": "balanced", "decision_function_shape": "ovo"},
        refit="season",
    ),
    "mlp": _preset(
        "A multilayer perceptron.",
        "neural_network.MLPClassifier",
        {"hidden_layer_sizes": [8], "activation": "tanh", "alpha": 10, "solver": "lbfgs", "max_iter": 100},
        refit="season",
    ),
    "gradient-boosting": _preset(
        "Boosted trees.",
        "ensemble.HistGradientBoostingClassifier",
        {"max_depth": 2, "learning_rate": 0.05, "max_iter": 60, "min_samples_leaf": 25, "early_stopping": False},
        refit="season",
    ),
}
