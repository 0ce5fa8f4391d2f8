//! A model's weights by their PyTorch names, from an ONNX or a safetensors file.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use rten_onnx::onnx::{DataType, GraphProto, ModelProto};
use rten_tensor::{AsView, Matrix};
use serde::Deserialize;

use super::Result;
use crate::DIMENSIONS;
use crate::positioned::read_at;

const MAX_HEADER_BYTES: u64 = 16 << 20;

/// 32-bit floats.
pub struct Tensor {
    shape: Vec<usize>,
    /// ONNX keeps a dense layer's weights one row for each input, not for each output.
    transposed: bool,
    bytes: Bytes,
}

enum Bytes {
    Memory(Vec<u8>),
    /// Read when needed: most of a multilingual model is a vocabulary that a run barely touches.
    File(Arc<File>, u64),
}

impl Tensor {
    /// One row of a table.
    pub fn row(&self, number: usize) -> Result<Vec<f32>> {
        if number >= self.shape[0] {
            return Err(format!("it has no vector for token {number}").into());
        }
        self.read(number * DIMENSIONS, DIMENSIONS)
    }

    pub fn all(&self) -> Result<Vec<f32>> {
        self.read(0, self.shape.iter().product())
    }

    fn read(&self, first: usize, count: usize) -> Result<Vec<f32>> {
        let (start, length) = (4 * first, 4 * count);
        let mut buffer;
        let bytes = match &self.bytes {
            Bytes::Memory(bytes) => bytes.get(start..start + length),
            Bytes::File(file, offset) => {
                buffer = vec![0; length];
                let read = read_at(file, &mut buffer, offset + start as u64)?;
                (read == length).then_some(&buffer[..])
            }
        };
        let floats = bytes.ok_or("the file is cut short")?.as_chunks().0;
        Ok(floats.iter().map(|&float| f32::from_le_bytes(float)).collect())
    }
}

/// Each weight can be taken once.
pub struct Weights(HashMap<String, Tensor>);

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let file_bytes = file.metadata()?.len();
        let mut tensors = if path.extension().is_some_and(|kind| kind == "safetensors") {
            safetensors(file).ok_or("not a safetensors file")?
        } else {
            let graph = ModelProto::parse_file(file).ok().and_then(|model| model.graph);
            onnx(graph.ok_or("not an ONNX file")?)
        };
        // A shape is only a claim, and memory is allocated by it.
        tensors.retain(|_, tensor| {
            let bytes = tensor.shape.iter().try_fold(4u64, |all, &n| all.checked_mul(n as u64));
            bytes.is_some_and(|bytes| bytes <= file_bytes)
        });
        Ok(Self(tensors))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn table(&mut self, name: &str) -> Result<Tensor> {
        self.take(name, |shape| matches!(shape, [_, DIMENSIONS]))
    }

    pub fn vector(&mut self, name: &str, length: usize) -> Result<Vec<f32>> {
        self.take(name, |shape| shape == [length])?.all()
    }

    /// Row by row.
    pub fn matrix(&mut self, name: &str, rows: usize, columns: usize) -> Result<Vec<f32>> {
        let tensor = self.take(name, |shape| shape == [rows, columns])?;
        let values = tensor.all()?;
        if !tensor.transposed {
            return Ok(values);
        }
        Ok(Matrix::from_data([columns, rows], &values[..]).transposed().to_vec())
    }

    fn take(&mut self, name: &str, fits: impl Fn(&[usize]) -> bool) -> Result<Tensor> {
        let tensor =
            self.0.remove(name).ok_or_else(|| format!("it has no 32-bit weight {name}"))?;
        if !fits(&tensor.shape) {
            let shape = tensor.shape;
            return Err(format!("not a MiniLM of width {DIMENSIONS}: {name} is {shape:?}").into());
        }
        Ok(tensor)
    }
}

fn safetensors(mut file: File) -> Option<HashMap<String, Tensor>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Entry {
        dtype: String,
        shape: Vec<usize>,
        data_offsets: (u32, u32),
    }

    let mut length = [0; 8];
    file.read_exact(&mut length).ok()?;
    let length = Some(u64::from_le_bytes(length)).filter(|&length| length <= MAX_HEADER_BYTES)?;
    let mut header = vec![0; length as usize];
    file.read_exact(&mut header).ok()?;
    let entries: HashMap<String, Entry> = serde_json::from_slice(&header).ok()?;
    let file = Arc::new(file);
    let floats = entries.into_iter().filter(|(_, entry)| entry.dtype == "F32");
    let tensors = floats.map(|(name, Entry { shape, data_offsets: (start, _), .. })| {
        let bytes = Bytes::File(file.clone(), 8 + length + u64::from(start));
        (name, Tensor { shape, transposed: false, bytes })
    });
    Some(tensors.collect())
}

fn onnx(graph: GraphProto) -> HashMap<String, Tensor> {
    // An export drops the names of dense weights, but not of the bias added to each product.
    let steps = |kind| graph.node.iter().filter(move |node| node.op_type.as_deref() == Some(kind));
    let factors: HashMap<&String, &String> =
        steps("MatMul").filter_map(|node| node.output.first().zip(node.input.get(1))).collect();
    let dense_names: HashMap<&String, String> = steps("Add")
        .filter_map(|node| {
            let layer = node.input.iter().find_map(|input| input.strip_suffix(".bias"))?;
            let factor = node.input.iter().find_map(|input| factors.get(input))?;
            Some((*factor, format!("{layer}.weight")))
        })
        .collect();

    let floats = graph.initializer.into_iter().filter(|t| t.data_type == Some(DataType::FLOAT));
    let tensors = floats.filter_map(|tensor| {
        let (name, bytes) = (tensor.name?, Bytes::Memory(tensor.raw_data?.into_inner()));
        let shape = tensor.dims.iter().map(|&size| size as usize);
        Some(match dense_names.get(&name) {
            Some(name) => {
                (name.clone(), Tensor { shape: shape.rev().collect(), transposed: true, bytes })
            }
            None => (name, Tensor { shape: shape.collect(), transposed: false, bytes }),
        })
    });
    tensors.collect()
}
