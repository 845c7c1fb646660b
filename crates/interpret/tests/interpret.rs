//! What only the interpreter does. The suite in `tests/` compares the rest with a device.

use seedance_interpret::{Error, Options, Precision, Program, Resource, Resources, Slot};

const DATA: Slot = Slot::new(0, 0);

/// `functions` may use `@data`, a buffer of `u32`, and `$count`.
fn program(functions: &str, options: &Options) -> Program {
    let text = format!(
        "block !Data {{
           items : array<u32>
         }}
         spec $count = 4u [id = 7]
         global @data : buffer !Data [std430, set = 0, binding = 0]
         entry compute @main [workgroup_size = [1u, 1u, 1u]]
         {functions}"
    );
    Program::new(&seedance_ir::text::parse(&text).unwrap(), options).unwrap()
}

fn dispatch(body: &str, options: &Options, words: &[u32]) -> Result<Vec<u32>, Error> {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let mut resources = Resources::default().with(DATA, Resource::Buffer(bytes));
    program(&format!("func @main() {{\n{body}\nreturn\n}}"), options).dispatch([1; 3], &mut resources)?;
    Ok(resources.buffer(DATA)?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

#[test]
fn a_read_out_of_range_is_zero_and_a_write_is_dropped() {
    let body = "%first = access @data, 0, 0 : ptr<buffer, u32>
        %beyond = access @data, 0, 2 : ptr<buffer, u32>
        %before = access @data, 0, -1 : ptr<buffer, u32>
        store %beyond, 9u
        store %before, 9u
        %read = load %beyond : u32
        store %first, %read";
    assert_eq!(dispatch(body, &Options::default(), &[5, 6]), Ok(vec![0, 6]));
}

#[test]
fn the_host_sets_specialization_constants() {
    let body = "%first = access @data, 0, 0 : ptr<buffer, u32>
        store %first, $count";
    assert_eq!(dispatch(body, &Options::default(), &[0]), Ok(vec![4]));
    assert_eq!(dispatch(body, &Options { specialization: [(7, 11)].into(), ..Options::default() }, &[0]), Ok(vec![11]));
}

#[test]
fn an_endless_loop_is_an_error() {
    let body = "loop () {
          continue
        } continuing () {
          repeat
        }";
    assert_eq!(
        dispatch(body, &Options { step_budget: 1000, ..Options::default() }, &[0]),
        Err(Error::OutOfSteps(1000))
    );
}

#[test]
fn a_gradient_that_is_reached_needs_the_differentiation_pass() {
    let body = "%first = access @data, 0, 0 : ptr<buffer, u32>
        %flag = load %first : u32
        %wanted = convert %flag : bool
        if %wanted {
          %x = watch<x> 1.0 : f32
          %slope = gradient %x, %x : f32
          yield
        }";
    assert_eq!(dispatch(body, &Options::default(), &[0]), Ok(vec![0]));
    assert_eq!(dispatch(body, &Options::default(), &[1]), Err(Error::NotDifferentiated));
}

#[test]
fn a_missing_resource_is_named() {
    let main = "func @main() {
          %first = access @data, 0, 0 : ptr<buffer, u32>
          store %first, 1u
          return
        }";
    let error = program(main, &Options::default()).dispatch([1; 3], &mut Resources::default()).unwrap_err();
    assert_eq!(error.to_string(), "the shader needs a buffer at set 0, binding 0");
}

#[test]
fn a_function_runs_alone_at_either_precision() {
    let functions = "func @third(%x : f32) -> f32 {
          %y = call @math.div(%x, 3.0)
          return %y
        }
        func @main() {
          %y = call @third(1.0) -> f32
          return
        }";
    for (precision, expected) in [(Precision::AsTyped, f64::from(1.0_f32 / 3.0)), (Precision::Wide, 1.0 / 3.0)] {
        let program = program(functions, &Options { precision, ..Options::default() });
        let call = |args: &[f64]| program.call(program.function("third").unwrap(), args, &mut Resources::default());
        assert_eq!(call(&[1.0]), Ok(vec![expected]));
        assert_eq!(call(&[]), Err(Error::WrongArguments { wanted: 1, given: 0 }));
    }
}
