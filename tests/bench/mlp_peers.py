"""The perceptron's peer: PyTorch with fused Adam. It prints a JSON object of what it measured.

Usage: mlp_peers.py ARRAYS.npz HIDDEN EPOCHS BATCH RATE THREADS SEED...

The rate falls evenly to 0, as mlp-train's does. The time is of the epochs alone, after imports,
reading, scaling and small runs to warm up. Those also show whether one thread is faster than all.
"""

import itertools
import json
import math
import statistics
import sys
import time

import numpy as np
import torch

WARM_UP_ROWS = 5000


def perceptron(widths):
    layers = []
    for inputs, units in itertools.pairwise(widths):
        layers += [torch.nn.Linear(inputs, units), torch.nn.ReLU()]
    return torch.nn.Sequential(*layers[:-1])


def train(network, x, y, epochs, batch, rate):
    """The seconds of an epoch."""
    adam = torch.optim.Adam(network.parameters(), rate, fused=True)
    steps, step = epochs * math.ceil(len(x) / batch), 0
    start = time.perf_counter()
    for _ in range(epochs):
        for rows in torch.randperm(len(x)).split(batch):
            adam.param_groups[0]["lr"] = rate * (1 - step / steps)
            step += 1
            adam.zero_grad()
            torch.nn.functional.cross_entropy(network(x.index_select(0, rows)), y[rows]).backward()
            adam.step()
    return (time.perf_counter() - start) / epochs


def main(path, hidden, epochs, batch, rate, threads, *seeds):
    torch.set_flush_denormal(True)
    data = {name: torch.from_numpy(array) for name, array in np.load(path).items()}
    x, y, batch, rate = data["x"], data["y"], int(batch), float(rate)
    widths = [x.shape[1], *map(int, hidden.split("x")), int(y.max()) + 1]

    def pace(count):
        torch.set_num_threads(count)
        few = x[:WARM_UP_ROWS], y[:WARM_UP_ROWS]
        return min(train(perceptron(widths), *few, 1, batch, rate) for _ in range(5))

    torch.set_num_threads(min({1, int(threads)}, key=pace))

    seconds, accuracies = [], []
    for seed in seeds:
        torch.manual_seed(int(seed))
        network = perceptron(widths)
        seconds.append(train(network, x, y, int(epochs), batch, rate))
        with torch.no_grad():
            right = network(data["test_x"]).argmax(1) == data["test_y"]
        accuracies.append(100 * right.double().mean().item())
    return {"epoch": statistics.median(seconds), "accuracy": statistics.mean(accuracies)}


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
