//! The matrix-tree theorem. The determinant is found modulo one prime after another, within the matrix's band.

use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Link, narrowed};
use crate::base::limits::{Stop, StopToken};
use crate::value::primes::is_small_prime;

const PRIME_BITS: u32 = 58;
/// So many products of residues add up within 128 bits.
const TERMS: usize = 1 << (128 - 2 * PRIME_BITS);

/// The Laplacian without its last row and column.
struct Laplacian {
    arcs: Vec<Link>,
    degrees: Vec<u64>,
    /// For each node, the first that it is joined to, or else itself. Elimination fills in nothing before that.
    firsts: Vec<usize>,
}

/// The ways to give every node but one an arc, so that all lead to that one. Each node must have as many arcs in as out.
pub fn arborescences(nodes: usize, arcs: &[Link], token: &StopToken) -> Result<BigUint, Stop> {
    let arcs = arcs.iter().copied().filter(|(from, to)| from != to).collect_vec();
    let Some(mut arcs) = narrowed(nodes, &arcs, token)? else { return Ok(BigUint::ZERO) };
    let (mut degrees, mut firsts) = (vec![0; nodes], (0..nodes - 1).collect_vec());
    arcs.iter().for_each(|&(from, _)| degrees[from as usize] += 1);
    degrees.pop();
    arcs.retain(|&(from, to)| (from.max(to) as usize) < nodes - 1);
    for &(from, to) in &arcs {
        let first = &mut firsts[from.max(to) as usize];
        *first = (from.min(to) as usize).min(*first);
    }
    token
        .reserve(firsts.iter().enumerate().map(|(node, first)| 16 * (node - first) as u64).sum())?;
    let most_bits = degrees.iter().map(|&degree| (degree as f64).log2()).sum::<f64>() as u64 + 2;
    let laplacian = Laplacian { arcs, degrees, firsts };
    let (mut count, mut modulus) = (BigUint::ZERO, BigUint::from(1_u8));
    let primes = (1..1_u64 << PRIME_BITS).rev().filter(|&number| is_small_prime(number));
    for prime in primes {
        if modulus.bits() > most_bits {
            break;
        }
        let Some(residue) = laplacian.determinant(prime, token)? else { continue };
        let reduced = |number: &BigUint| (number % prime).to_u64().unwrap_or(0);
        let gap = residue + prime - reduced(&count);
        count += &modulus * dot(&[gap], &[inverse(reduced(&modulus), prime)], prime);
        modulus *= prime;
    }
    Ok(count)
}

fn dot(left: &[u64], right: &[u64], prime: u64) -> u64 {
    let part = |(left, right): (&[u64], &[u64])| {
        let sum: u128 = left.iter().zip(right).map(|(&a, &b)| u128::from(a) * u128::from(b)).sum();
        (sum % u128::from(prime)) as u64
    };
    left.chunks(TERMS).zip(right.chunks(TERMS)).map(part).fold(0, |sum, part| (sum + part) % prime)
}

fn inverse(residue: u64, prime: u64) -> u64 {
    (residue as i64).extended_gcd(&(prime as i64)).x.rem_euclid(prime as i64) as u64
}

impl Laplacian {
    /// By Doolittle's method. `None` if the prime divides a pivot, none of which is zero in a connected graph.
    fn determinant(&self, prime: u64, token: &StopToken) -> Result<Option<u64>, Stop> {
        let Laplacian { arcs, degrees, firsts } = self;
        // The rows left of the diagonal and the columns above it, each from its first entry.
        let mut rows =
            firsts.iter().enumerate().map(|(node, first)| vec![0; node - first]).collect_vec();
        let mut columns = rows.clone();
        for (from, to) in arcs.iter().map(|&(from, to)| (from as usize, to as usize)) {
            let entry = if to < from {
                &mut rows[from][to - firsts[from]]
            } else {
                &mut columns[to][from - firsts[to]]
            };
            *entry = (*entry + prime - 1) % prime;
        }
        let less = |entry: u64, row: &[u64], column: &[u64]| {
            (entry + prime - dot(row, column, prime)) % prime
        };
        let (mut determinant, mut inverses) = (1, Vec::new());
        for (node, &first) in firsts.iter().enumerate() {
            token.check()?;
            let (mut row, mut column) =
                (std::mem::take(&mut rows[node]), std::mem::take(&mut columns[node]));
            for earlier in first..node {
                let common = first.max(firsts[earlier]);
                let (ours, theirs) = (common - first..earlier - first, common - firsts[earlier]..);
                column[ours.end] =
                    less(column[ours.end], &rows[earlier][theirs.clone()], &column[ours.clone()]);
                let rest = less(row[ours.end], &row[ours.clone()], &columns[earlier][theirs]);
                row[ours.end] = dot(&[rest], &[inverses[earlier]], prime);
            }
            let pivot = less(degrees[node], &row, &column);
            if pivot == 0 {
                return Ok(None);
            }
            determinant = dot(&[determinant], &[pivot], prime);
            inverses.push(inverse(pivot, prime));
            (rows[node], columns[node]) = (row, column);
        }
        Ok(Some(determinant))
    }
}
