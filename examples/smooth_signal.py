"""Calls the Rust in signals.rs on a NumPy array, which it changes in place."""

from pathlib import Path

import numpy

import limonite

signals = limonite.load(Path(__file__).with_name("signals.rs"))

samples = numpy.sin(numpy.linspace(0, 6, 1_000_000))
samples[::2] += 0.5
signals.smooth(samples, weight=0.01)
print(signals.longest_run(samples, floor=1.0))
try:
    signals.longest_run(samples, floor=2.0)
except limonite.RustError as error:
    print(error)
