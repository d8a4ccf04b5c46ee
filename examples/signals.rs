//! Loops that NumPy cannot do in one step. `smooth_signal.py` imports this file.

/// Replaces each sample by the weighted mean of it and all before it.
pub fn smooth(samples: &mut [f64], weight: f64) {
    let mut level = samples.first().copied().unwrap_or_default();
    for sample in samples {
        level += weight * (*sample - level);
        *sample = level;
    }
}

/// A stretch of samples.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Run {
    pub start: usize,
    pub length: usize,
}

/// The longest run of samples that are all above `floor`.
pub fn longest_run(samples: &[f64], floor: f64) -> Result<Run, String> {
    let mut best = Run { start: 0, length: 0 };
    let mut length = 0;
    for (at, sample) in samples.iter().enumerate() {
        length = if *sample > floor { length + 1 } else { 0 };
        if length > best.length {
            best = Run { start: at + 1 - length, length };
        }
    }
    if best.length == 0 { Err(format!("no sample is above {floor}")) } else { Ok(best) }
}
