//! Seeded choices.

use keywright_engine::design::Random;

pub struct Dice(Random);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Random::new(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.index(bound)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    #[track_caller]
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn any<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choices = Vec::from_iter(choices);
        let at = self.below(choices.len());
        choices.into_iter().nth(at)
    }

    /// Up to `count` of the choices, in any order.
    pub fn some<T>(&mut self, count: usize, choices: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut left = Vec::from_iter(choices);
        (0..count.min(left.len())).map(|_| left.swap_remove(self.below(left.len()))).collect()
    }
}
