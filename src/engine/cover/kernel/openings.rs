//! Symmetry: the search starts once in each orbit, with the orbit's first option.
//!
//! A class of solutions turns up under the first orbit that it meets, as those of its members
//! that hold that option. The least of them stands for the class.

use rustc_hash::FxHashMap;

use crate::engine::cover::model::bits::Words;
use crate::engine::cover::model::{OptionId, Permutation, Symmetry};

pub struct Openings {
    symmetry: Symmetry,
    inverses: Vec<usize>,
    /// For each option of an orbit: the orbit's first, and the elements but the identity that map the one to the other.
    homeward: Vec<(OptionId, Vec<usize>)>,
}

impl Openings {
    pub fn new(symmetry: &Symmetry) -> Openings {
        let group = &symmetry.group;
        let places: FxHashMap<&Permutation, usize> = group.iter().zip(0..).collect();
        let inverse = |element: &Permutation| {
            let mut inverse = element.clone();
            element.iter().zip(0..).for_each(|(&image, option)| inverse[image as usize] = option);
            places[&inverse]
        };
        let mut homeward = vec![(OptionId::MAX, Vec::new()); group[0].len()];
        for orbit in &symmetry.orbits {
            for &option in orbit {
                let sends_home = |&element: &usize| group[element][option as usize] == orbit[0];
                homeward[option as usize] =
                    (orbit[0], (1..group.len()).filter(sends_home).collect());
            }
        }
        Openings {
            symmetry: symmetry.clone(),
            inverses: group.iter().map(inverse).collect(),
            homeward,
        }
    }

    pub fn orbits(&self) -> &[Vec<OptionId>] {
        &self.symmetry.orbits
    }

    /// Strikes out the earlier orbits, and gives the option to start with.
    pub fn open(&self, orbit: usize, live: &mut [u64]) -> OptionId {
        let orbits = &self.symmetry.orbits;
        orbits[..orbit].iter().flatten().for_each(|&option| live.remove(option));
        orbits[orbit][0]
    }

    /// How many solutions, or classes, this one stands for. `taken` starts with its opening.
    pub fn weight(&self, taken: &[OptionId], chosen: &[u64]) -> u64 {
        let Some(&opening) = taken.first() else { return 1 };
        let group = &self.symmetry.group;
        let mut stabiliser = 1;
        let homeward = taken.iter().map(|&option| &self.homeward[option as usize]);
        for &element in homeward.filter(|(first, _)| *first == opening).flat_map(|(_, all)| all) {
            let (forth, back) = (&group[element], &group[self.inverses[element]]);
            let images = taken.iter().map(|&option| forth[option as usize]);
            let gained = images.filter(|&image| !chosen.has(image)).min();
            let lost = taken.iter().copied().filter(|&option| !chosen.has(back[option as usize]));
            match gained {
                None => stabiliser += 1,
                Some(_) if gained < lost.min() => return 0,
                Some(_) => {}
            }
        }
        if self.symmetry.counts_classes { 1 } else { group.len() as u64 / stabiliser }
    }
}
