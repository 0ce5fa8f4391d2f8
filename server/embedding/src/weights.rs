//! A network's weights, run by rten: token ids in, and one row of the last layer for each out.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use rten::{Model, ModelOptions, Value, ValueOrView};
use safetensors::tensor::{Dtype, Metadata};

use crate::DIMENSIONS;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub enum Weights {
    /// An ONNX file has its own graph.
    Onnx(Box<Model>),
    /// A safetensors file has none, so its tensors are fed to those of `xtask/make_graphs.py`.
    Safetensors { tensors: HashMap<String, Value>, embeddings: Box<Model>, layer: Box<Model> },
}

impl Weights {
    pub fn load(path: &Path) -> Result<Self> {
        if path.extension().is_some_and(|kind| kind == "onnx") {
            let model = ModelOptions::with_all_ops().prepack_weights(true).load_file(path);
            return Ok(Self::Onnx(
                model.map_err(|cause| format!("not an ONNX model: {cause}"))?.into(),
            ));
        }
        Ok(Self::Safetensors {
            tensors: read_tensors(path)?,
            embeddings: Model::load(include_bytes!("../data/embeddings.onnx").to_vec())?.into(),
            layer: Model::load(include_bytes!("../data/layer.onnx").to_vec())?.into(),
        })
    }

    pub fn run(&self, ids: &[u32]) -> Result<Vec<f32>> {
        let count = ids.len();
        let row = |values: Vec<i32>| Value::from_shape([1, count], values);
        let inputs = [
            ("input_ids", row(ids.iter().map(|&id| id as i32).collect())?),
            ("attention_mask", row(vec![1; count])?),
            ("token_type_ids", row(vec![0; count])?),
            ("position_ids", row((0..count as i32).collect())?),
        ];
        let input = |name: &str| inputs.iter().find(|input| input.0 == name).map(|input| &input.1);
        let last_layer = match self {
            Self::Onnx(model) => run_graph(model, input)?,
            Self::Safetensors { tensors, embeddings, layer } => {
                let mut hidden = run_graph(embeddings, |name| {
                    input(name).or_else(|| tensors.get(&format!("embeddings.{name}")))
                })?;
                for number in 0.. {
                    let weight =
                        |name: &str| tensors.get(&format!("encoder.layer.{number}.{name}"));
                    if number > 0 && weight("output.dense.bias").is_none() {
                        break;
                    }
                    hidden = run_graph(layer, |name| match name {
                        "hidden" => Some(&hidden),
                        _ => weight(name),
                    })?;
                }
                hidden
            }
        };
        match last_layer.into_shape_vec::<f32, 3>()? {
            (shape, rows) if shape == [1, count, DIMENSIONS] => Ok(rows),
            _ => Err(format!("not a MiniLM of width {DIMENSIONS}").into()),
        }
    }
}

/// A graph's first output, with each of its inputs found by name.
fn run_graph<'a>(graph: &Model, find: impl Fn(&str) -> Option<&'a Value>) -> Result<Value> {
    let mut inputs = Vec::new();
    for &id in graph.input_ids() {
        let name = graph.node_info(id).and_then(|node| node.name()).unwrap_or_default();
        let value = find(name).ok_or_else(|| format!("there is no 32-bit value for {name}"))?;
        inputs.push((id, ValueOrView::from(value)));
    }
    let output = *graph.output_ids().first().ok_or("the graph has no output")?;
    let [value] = graph.run_n(inputs, [output], None)?;
    Ok(value)
}

/// The 32-bit tensors of a safetensors file, read one by one so that it isn't in memory twice.
fn read_tensors(path: &Path) -> Result<HashMap<String, Value>> {
    let mut file = BufReader::new(File::open(path)?);
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let header: Metadata = serde_json::from_reader(file.by_ref().take(u64::from_le_bytes(length)))
        .map_err(|cause| format!("not a safetensors file: {cause}"))?;
    let start = file.stream_position()?;
    if header.data_len() as u64 > file.get_ref().metadata()?.len() - start {
        return Err("the file is cut short".into());
    }
    let mut tensors = HashMap::new();
    for (name, info) in header.tensors() {
        if info.dtype == Dtype::F32 {
            let mut values = vec![0f32; info.shape.iter().product()];
            file.seek(SeekFrom::Start(start + info.data_offsets.0 as u64))?;
            file.read_exact(bytemuck::cast_slice_mut(&mut values))?;
            tensors.insert(name, Value::from_shape(info.shape.as_slice(), values)?);
        }
    }
    Ok(tensors)
}
