//! A dense layer in 8-bit arithmetic, with one scale for each token and one for each output.

use std::iter::zip;

use rten_gemm::{
    GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix, QuantParams,
};
use rten_simd::{Isa, SimdOp};
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

use super::Result;
use super::weights::Weights;

type Gemm = GemmExecutor<u8, i8, i32>;

/// The largest quantised weight. An x86 processor without VNNI would overflow on all eight bits.
pub fn weight_range() -> f32 {
    if Gemm::new().may_saturate() { 63.0 } else { 127.0 }
}

pub struct Linear {
    inputs: usize,
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// Joins the named layers, each of which has this shape, into one with all their outputs.
    pub fn load(
        from: &mut Weights,
        names: &[String],
        inputs: usize,
        outputs: usize,
    ) -> Result<Self> {
        let (mut weights, mut scales, mut bias) = (Vec::new(), Vec::new(), Vec::new());
        let range = weight_range();
        for name in names {
            bias.extend(from.vector(&format!("{name}.bias"), outputs)?);
            for row in from.matrix(&format!("{name}.weight"), outputs, inputs)?.chunks(inputs) {
                let (low, high) = MinMax::new(row).dispatch();
                let scale = high.max(-low).max(f32::EPSILON) / range;
                weights.extend(row.iter().map(|weight| low_byte(weight / scale).cast_signed()));
                scales.push(scale);
            }
        }
        let matrix = Matrix::from_data([scales.len(), inputs], &weights[..]);
        Ok(Self { inputs, weights: Gemm::new().prepack_b(matrix.transposed()), scales, bias })
    }

    pub fn apply(&self, input: &[f32]) -> Result<Vec<f32>> {
        let (rows, outputs) = (input.len() / self.inputs, self.bias.len());
        let mut bytes = vec![0; input.len()];
        let (mut row_scales, mut zero_points) = (Vec::new(), Vec::new());
        for (row, bytes) in zip(input.chunks(self.inputs), bytes.chunks_mut(self.inputs)) {
            let (low, high) = MinMax::new(row).dispatch();
            let (low, high) = (low.min(0.0), high.max(f32::EPSILON));
            let scale = (high - low) / 255.0;
            let (zero, inverse) = (low_byte(-low / scale), 1.0 / scale);
            vectorised(|| {
                for (byte, value) in zip(bytes, row) {
                    *byte = low_byte((value * inverse + f32::from(zero)).clamp(0.0, 255.0));
                }
            });
            row_scales.push(scale);
            zero_points.push(zero);
        }

        let mut buffer = Box::new_uninit_slice(rows * outputs);
        let a_quant = Some(QuantParams { zero_point: &zero_points });
        let products = Gemm::new().gemm_uninit(
            &mut buffer,
            GemmInputA::Unpacked(Matrix::from_data([rows, self.inputs], &bytes[..])),
            GemmInputB::Packed(&self.weights),
            GemmUninitOptions { a_quant, ..Default::default() },
        )?;

        let mut output = Vec::with_capacity(products.len());
        for (sums, row_scale) in zip(products.chunks(outputs), row_scales) {
            vectorised(|| {
                let columns = zip(sums, zip(&self.scales, &self.bias));
                output.extend(
                    columns.map(|(&sum, (scale, bias))| sum as f32 * row_scale * scale + bias),
                );
            });
        }
        Ok(output)
    }
}

/// The low byte of the nearest integer. Unlike `round` and `as`, this vectorises: adding
/// 1.5 × 2²³ leaves that integer in the float's low bits.
fn low_byte(value: f32) -> u8 {
    (value + 12_582_912.0).to_bits() as u8
}

/// Runs a loop, compiled for the widest vectors that this processor has.
fn vectorised(work: impl FnOnce()) {
    struct Work<F>(F);
    impl<F: FnOnce()> SimdOp for Work<F> {
        type Output = ();

        #[inline(always)]
        fn eval<I: Isa>(self, _: I) {
            self.0();
        }
    }
    Work(work).dispatch();
}
