"""The training loop."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import keras
import numpy as np
import tensorflow as tf

from vclass.core.errors import Cancelled, VclassError
from vclass.core.items import Array
from vclass.core.progress import Progress
from vclass.learning.training.examples import Examples
from vclass.learning.training.settings import TrainSettings

Batch = tuple[Array, Array, Array]
MIN_VALIDATION = 20
"""With fewer, the best epoch is a matter of luck, and the latest is kept instead."""
DETAIL_WEIGHT = 0.5
"""Of the loss on a network's output `details`, beside that on the classes."""


@dataclass
class Epochs:
    history: list[dict[str, float]] = field(default_factory=list)
    best_epoch: int = 0
    cancelled: bool = False


def batches(examples: Examples, items: Array, size: int) -> Iterator[Batch]:
    """Each batch is prepared while the one before it is used."""
    with ThreadPoolExecutor(1) as pool:
        ahead = None
        for start in range(0, len(items), size):
            ready, ahead = ahead, pool.submit(examples.batch, items[start : start + size])
            if ready:
                yield ready.result()
        if ahead:
            yield ahead.result()


def fit(
    network: keras.Model,
    examples: Examples,
    train: Array,
    validate: Array,
    settings: TrainSettings,
    task: str,
    progress: Progress,
    on_epoch: Callable[[dict[str, float]], None],
    with_dropout: bool = True,
) -> Epochs:
    """Leaves `network` with the weights of its best epoch, also when cancelled after the first.

    Without dropout, noise and augmentation, it learns to repeat its targets as closely as it can.
    """
    rng = np.random.default_rng(settings.seed)
    counts = np.bincount(examples.labels[train], minlength=network.outputs[0].shape[1])
    balanced = counts.sum() / np.count_nonzero(counts) / np.maximum(counts, 1)
    class_weights = (balanced if settings.class_weights == "balanced" else np.ones(len(counts))).astype(np.float32)
    steps = -(-len(train) // settings.batch_size)
    learn, assess = _compile(network, settings, steps * settings.epochs, with_dropout)
    augment = settings.network.augment if settings.augmentation != "off" and with_dropout else None
    detail_count = sum(output.shape[1] for output in network.outputs[2:])
    one_hot = np.eye(len(counts), dtype=np.float32)

    result, best_loss, best_weights, started = Epochs(), np.inf, None, time.monotonic()
    try:
        for epoch in range(settings.epochs):
            totals = np.zeros(3)
            for step, (rows, labels, items) in enumerate(
                batches(examples, rng.permutation(train), settings.batch_size)
            ):
                progress.update("Training", epoch * steps + step, settings.epochs * steps)
                rows = augment(rows, settings.augmentation, task, rng) if augment else rows
                targets = one_hot[labels] if examples.targets is None else examples.targets[items]
                totals += learn(rows, targets, class_weights[labels], examples.details(items, detail_count)).numpy()
            scores = {"epoch": epoch + 1, "loss": totals[0] / totals[2], "accuracy": totals[1] / totals[2]}
            if not np.isfinite(scores["loss"]):
                raise VclassError("The loss became infinite; lower the learning rate.")
            if len(validate):
                totals = np.zeros(3)
                for rows, labels, _ in batches(examples, validate, settings.batch_size):
                    progress.update("Training", (epoch + 1) * steps - 1, settings.epochs * steps)
                    totals += assess(rows, one_hot[labels], class_weights[labels]).numpy()
                scores |= {"val_loss": totals[0] / totals[2], "val_accuracy": totals[1] / totals[2]}
            result.history.append({**scores, "seconds": time.monotonic() - started})
            on_epoch(result.history[-1])
            if len(validate) < MIN_VALIDATION or scores["val_loss"] < best_loss:
                best_loss, best_weights, result.best_epoch = scores.get("val_loss", 0), network.get_weights(), epoch + 1
            elif settings.patience and epoch + 1 - result.best_epoch >= settings.patience:
                break
        progress.update("Training", settings.epochs * steps, settings.epochs * steps)
    except Cancelled:
        if best_weights is None:
            raise
        result.cancelled = True
    network.set_weights(best_weights)
    return result


def _compile(
    network: keras.Model, settings: TrainSettings, steps: int, with_dropout: bool
) -> tuple[tf.types.experimental.Callable, ...]:
    """Graph functions to learn from a batch and to assess one. Both give summed loss, hits and count."""
    warmup = min(steps // 10, 100)
    schedule = keras.optimizers.schedules.CosineDecay(
        settings.learning_rate / 10, max(steps - warmup, 1), warmup_target=settings.learning_rate, warmup_steps=warmup
    )
    optimizer = keras.optimizers.Adam(schedule)
    optimizer.build(network.trainable_variables)
    signature = [tf.TensorSpec(network.input_shape), tf.TensorSpec(network.outputs[0].shape), tf.TensorSpec([None])]

    def totals(probabilities: tf.Tensor, targets: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        losses = weights * keras.losses.categorical_crossentropy(targets, probabilities)
        hits = tf.cast(tf.argmax(probabilities, 1) == tf.argmax(targets, 1), tf.float32)
        return tf.reduce_sum(tf.stack([losses, hits, tf.ones_like(hits)]), axis=1)

    def learn(rows: tf.Tensor, targets: tf.Tensor, weights: tf.Tensor, right_details: tf.Tensor) -> tf.Tensor:
        with tf.GradientTape() as tape:
            probabilities, _, *details = network(rows, training=with_dropout)
            sums = totals(probabilities, targets, weights)
            misses = sum(-tf.reduce_sum(right_details * tf.math.log(own + 1e-7)) for own in details)
            loss = (sums[0] + DETAIL_WEIGHT * misses) / sums[2]
        optimizer.apply(tape.gradient(loss, network.trainable_variables), network.trainable_variables)
        return sums

    def assess(rows: tf.Tensor, targets: tf.Tensor, weights: tf.Tensor) -> tf.Tensor:
        return totals(network(rows, training=False)[0], targets, weights)

    steps_and_inputs = ((learn, [*signature, tf.TensorSpec([None, None])]), (assess, signature))
    return tuple(tf.function(step, input_signature=inputs, autograph=False) for step, inputs in steps_and_inputs)
