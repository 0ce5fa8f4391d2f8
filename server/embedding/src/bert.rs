//! Runs a MiniLM that comes as `model.safetensors`, which has weights but no graph.
//!
//! This writes BERT's graph in ONNX, with each weight pointing into the file. The file is mapped,
//! not read, because most of a multilingual model is a vocabulary that a run barely touches.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::path::Path;

use memmap2::Mmap;
use rten::{Model, ModelOptions};
use rten_onnx::onnx::{
    AttributeProto, AttributeType, DataLocation, DataType, GraphProto, ModelProto, NodeProto,
    OperatorSetIdProto, StringStringEntryProto, TensorProto, ValueInfoProto,
};
use serde::Deserialize;

use crate::network::{INPUT, OUTPUT};

/// These two aren't in the file. They are the same in every MiniLM of this width.
const HEADS: i64 = 12;
const EPSILON: f32 = 1e-12;
/// The name by which the graph knows the file.
const DATA: &str = "weights.data";

/// An entry in the file's header.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Weight {
    dtype: String,
    shape: Vec<i64>,
    data_offsets: (u64, u64),
}

pub fn load(path: &Path) -> Result<Model, Box<dyn Error>> {
    // SAFETY: the map is only read, and a download replaces the file by renaming, never in place.
    let file = unsafe { Mmap::map(&File::open(path)?)? };
    let (weights, data_start) = header(&file).ok_or("not a safetensors file")?;
    let floats = weights.iter().filter(|(_, weight)| weight.dtype == "F32");
    let mut graph = Graph::default();
    graph.0.initializer.extend(floats.map(|(name, weight)| tensor(name, weight, data_start)));

    let mut hidden = graph.embeddings()?;
    let layers = (0..).map(|number| format!("encoder.layer.{number}"));
    let exists = |layer: &String| weights.contains_key(&format!("{layer}.output.dense.weight"));
    for layer in layers.take_while(exists) {
        hidden = graph.layer(&layer, &hidden)?;
    }
    let onnx = graph.finish().write_buf()?;
    // rten borrows the weights for good. What leaks is address space, once for each load.
    let file: &'static Mmap = Box::leak(Box::new(file));
    Ok(ModelOptions::with_all_ops().external_data_static(DATA, file).load(onnx)?)
}

/// The weights, and where their offsets count from.
fn header(file: &[u8]) -> Option<(BTreeMap<String, Weight>, u64)> {
    let (length, rest) = file.split_first_chunk()?;
    let length = u64::from_le_bytes(*length);
    let json = rest.get(..usize::try_from(length).ok()?)?;
    Some((serde_json::from_slice(json).ok()?, 8 + length))
}

fn tensor(name: &str, weight: &Weight, data_start: u64) -> TensorProto {
    let (start, end) = weight.data_offsets;
    let place = [
        ("location", DATA.to_owned()),
        ("offset", data_start.saturating_add(start).to_string()),
        ("length", end.saturating_sub(start).to_string()),
    ];
    let entry = |(key, value): (&str, _)| StringStringEntryProto {
        key: Some(key.into()),
        value: Some(value),
    };
    TensorProto {
        name: Some(name.into()),
        dims: weight.shape.clone(),
        data_type: Some(DataType::FLOAT),
        data_location: Some(DataLocation::EXTERNAL),
        external_data: place.map(entry).into(),
        ..Default::default()
    }
}

/// The name of a step's result, or the weight that it lacks.
type Step = Result<String, String>;

#[derive(Default)]
struct Graph(GraphProto);

impl Graph {
    fn embeddings(&mut self) -> Step {
        let [words, kinds, places] = ["word", "token_type", "position"]
            .map(|table| self.weight(&format!("embeddings.{table}_embeddings.weight")));
        let zero = self.op("Constant", &[], vec![integers("value_ints", &[0])]);
        let length = self.op("Shape", &[INPUT], vec![integer("start", 1)]);
        let words = self.op("Gather", &[&words?, INPUT], vec![]);
        let kind = self.op("Gather", &[&kinds?, &zero], vec![]);
        let places = self.op("Slice", &[&places?, &zero, &length, &zero], vec![]);
        let words = self.op("Add", &[&words, &kind], vec![]);
        self.add_and_normalise("embeddings", &words, &places)
    }

    fn layer(&mut self, layer: &str, input: &str) -> Step {
        let [query, key, value] = ["query", "key", "value"]
            .map(|part| self.linear(&format!("{layer}.attention.self.{part}"), input));
        let heads = vec![integer("q_num_heads", HEADS), integer("kv_num_heads", HEADS)];
        let context = self.op("Attention", &[&query?, &key?, &value?], heads);
        let mixed = self.linear(&format!("{layer}.attention.output.dense"), &context)?;
        let attended =
            self.add_and_normalise(&format!("{layer}.attention.output"), &mixed, input)?;

        let wide = self.linear(&format!("{layer}.intermediate.dense"), &attended)?;
        let wide = self.op("Gelu", &[&wide], vec![]);
        let narrow = self.linear(&format!("{layer}.output.dense"), &wide)?;
        self.add_and_normalise(&format!("{layer}.output"), &narrow, &attended)
    }

    fn linear(&mut self, name: &str, input: &str) -> Step {
        let [weight, bias] = ["weight", "bias"].map(|part| self.weight(&format!("{name}.{part}")));
        let weight = self.op("Transpose", &[&weight?], vec![]);
        let product = self.op("MatMul", &[input, &weight], vec![]);
        Ok(self.op("Add", &[&product, &bias?], vec![]))
    }

    fn add_and_normalise(&mut self, name: &str, a: &str, b: &str) -> Step {
        let [scale, bias] =
            ["weight", "bias"].map(|part| self.weight(&format!("{name}.LayerNorm.{part}")));
        let sum = self.op("Add", &[a, b], vec![]);
        let epsilon = AttributeProto { f: Some(EPSILON), ..named("epsilon", AttributeType::FLOAT) };
        Ok(self.op("LayerNormalization", &[&sum, &scale?, &bias?], vec![epsilon]))
    }

    fn weight(&self, name: &str) -> Step {
        let found = self.0.initializer.iter().any(|tensor| tensor.name.as_deref() == Some(name));
        if found { Ok(name.into()) } else { Err(format!("it has no 32-bit weight {name}")) }
    }

    fn op(&mut self, kind: &str, inputs: &[&str], attribute: Vec<AttributeProto>) -> String {
        let output = format!("{kind}.{}", self.0.node.len());
        self.0.node.push(NodeProto {
            op_type: Some(kind.into()),
            input: inputs.iter().map(|&input| input.into()).collect(),
            output: vec![output.clone()],
            attribute,
            ..Default::default()
        });
        output
    }

    /// The model whose output is the last step's.
    fn finish(mut self) -> ModelProto {
        if let Some(last) = self.0.node.last_mut() {
            last.output = vec![OUTPUT.into()];
        }
        let port = |name: &str| vec![ValueInfoProto { name: Some(name.into()), r#type: None }];
        ModelProto {
            ir_version: Some(11),
            opset_import: vec![OperatorSetIdProto {
                domain: Some(String::new()),
                version: Some(23),
            }],
            graph: Some(GraphProto { input: port(INPUT), output: port(OUTPUT), ..self.0 }),
            ..Default::default()
        }
    }
}

fn named(name: &str, kind: AttributeType) -> AttributeProto {
    AttributeProto { name: Some(name.into()), r#type: Some(kind), ..Default::default() }
}

fn integer(name: &str, value: i64) -> AttributeProto {
    AttributeProto { i: Some(value), ..named(name, AttributeType::INT) }
}

fn integers(name: &str, values: &[i64]) -> AttributeProto {
    AttributeProto { ints: values.into(), ..named(name, AttributeType::INTS) }
}
