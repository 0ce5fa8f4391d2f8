//! Self-attention, within each text of a batch.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use super::Result;
use crate::DIMENSIONS;

/// The same in every MiniLM of this width.
const HEAD_WIDTH: usize = 32;
/// A row holds a token's query, key and value.
const ROW: usize = 3 * DIMENSIONS;

/// Each token's context, from the projections of texts with these `lengths`.
pub fn attend(projections: &[f32], lengths: &[usize]) -> Result<Vec<f32>> {
    let gemm = GemmExecutor::<f32>::new();
    let multiply = |product: &mut [f32], a: Matrix, b: Matrix, alpha| {
        let options = GemmOptions { alpha, ..Default::default() };
        gemm.gemm(product, GemmInputA::Unpacked(a), GemmInputB::Unpacked(b), options)
    };
    let mut context = vec![0.0; projections.len() / 3];
    let mut first = 0;
    for &length in lengths.iter().filter(|&&length| length > 0) {
        let (mut scores, mut mixed) = (vec![0.0; length * length], vec![0.0; length * HEAD_WIDTH]);
        for head in (0..DIMENSIONS).step_by(HEAD_WIDTH) {
            let [query, key, value] = [0, 1, 2].map(|part| {
                let values = &projections[first * ROW + part * DIMENSIONS + head..];
                Matrix::from_slice_with_strides([length, HEAD_WIDTH], values, [ROW, 1])
            });
            multiply(&mut scores, query?, key?.transposed(), 1.0 / (HEAD_WIDTH as f32).sqrt())?;
            for row in scores.chunks_mut(length) {
                Softmax::new_mut(row).dispatch();
            }
            multiply(&mut mixed, Matrix::from_data([length, length], &scores[..]), value?, 1.0)?;
            let rows = context[first * DIMENSIONS..].chunks_mut(DIMENSIONS);
            for (row, mixed) in rows.zip(mixed.chunks(HEAD_WIDTH)) {
                row[head..head + HEAD_WIDTH].copy_from_slice(mixed);
            }
        }
        first += length;
    }
    Ok(context)
}
