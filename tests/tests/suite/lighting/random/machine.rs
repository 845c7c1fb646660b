//! Runs generated programs in 64 bits. It shares no code with the compiler.

use std::rc::Rc;

/// A point that is nearer than this to a kink or a pole is not compared: 32 bits may fall on its other side.
const CLEARANCE: f64 = 2e-3;
/// Nor is one where a value is larger than this, since sums of such values cancel.
const LARGEST: f64 = 100.0;

/// A piece of GLSL, and what it means.
pub(super) struct Code<T> {
    pub(super) text: String,
    pub(super) run: Rc<dyn Fn(&mut Machine) -> T>,
}

impl<T> Code<T> {
    pub(super) fn new(text: String, run: impl Fn(&mut Machine) -> T + 'static) -> Self {
        Self { text, run: Rc::new(run) }
    }
}

/// How a statement ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    Next,
    Break,
    Continue,
    Return,
}

/// Gives its value's numbers, in the order of their declaration.
pub(super) type Expression = Code<Vec<f64>>;
pub(super) type Statement = Code<Exit>;
/// Gives the addresses of an l-value's numbers.
pub(super) type Place = Code<Vec<usize>>;

#[derive(Clone, Default)]
pub(super) struct Machine {
    /// There is no recursion, so every variable has addresses of its own.
    pub(super) memory: Vec<f64>,
    pub(super) is_near_kink: bool,
    /// Results are disturbed, to show how much a device's rounding can matter.
    is_noisy: bool,
    results: u64,
    /// What `no_grad` gave when no variable was moved, and how many of those numbers this run has come to.
    held: Vec<f64>,
    held_count: usize,
}

impl Machine {
    pub(super) fn new(memory: Vec<f64>, is_noisy: bool) -> Self {
        Self { memory, is_noisy, ..Self::default() }
    }

    pub(super) fn read(&self, addresses: &[usize]) -> Vec<f64> {
        addresses.iter().map(|&address| self.memory[address]).collect()
    }

    pub(super) fn write(&mut self, addresses: &[usize], numbers: &[f64]) {
        assert_eq!(addresses.len(), numbers.len());
        addresses.iter().zip(numbers).for_each(|(&address, &number)| self.memory[address] = number);
    }

    /// Notes a signed distance from a kink, and returns it.
    pub(super) fn kink(&mut self, distance: f64) -> f64 {
        self.is_near_kink |= distance.abs() < CLEARANCE;
        distance
    }

    /// The result of an operation that a device may get wrong by `error`.
    pub(super) fn result(&mut self, number: f64, error: f64) -> f64 {
        self.is_near_kink |= number.is_nan() || number.abs() > LARGEST;
        self.results += 1;
        let noise = if self.is_noisy { super::Random(self.results).between(-error, error) } else { 0.0 };
        number * (1.0 + noise)
    }

    pub(super) fn hold(&mut self, number: f64) -> f64 {
        if self.held_count == self.held.len() {
            self.held.push(number);
        }
        self.held_count += 1;
        self.held[self.held_count - 1]
    }

    /// Runs `body`. If that gets as far as `y`, gives `y` and its central difference by each of `addresses`.
    pub(super) fn differentiate(
        &mut self,
        addresses: &[usize],
        body: &Statement,
        y: &Expression,
    ) -> Result<(Vec<f64>, Vec<f64>), Exit> {
        // Two steps, so that the noisy run also shows where differences are unreliable.
        let step = if self.is_noisy { 6e-5 } else { 3e-5 };
        let mut start = self.clone();
        let value = match (body.run)(self) {
            Exit::Next => (y.run)(self),
            exit => return Err(exit),
        };
        start.held.clone_from(&self.held);
        let mut slopes = Vec::new();
        for &address in addresses {
            let [ahead, behind] = [step, -step].map(|step| {
                let mut moved = start.clone();
                moved.memory[address] += step;
                let numbers = if (body.run)(&mut moved) == Exit::Next { (y.run)(&mut moved) } else { value.clone() };
                self.is_near_kink |= moved.is_near_kink || moved.results != self.results;
                numbers
            });
            slopes.extend(ahead.iter().zip(behind).map(|(ahead, behind)| (ahead - behind) / (2.0 * step)));
        }
        self.is_near_kink |= slopes.iter().any(|slope| slope.abs() > LARGEST);
        Ok((value, slopes))
    }
}
